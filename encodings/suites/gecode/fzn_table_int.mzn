% Gecode 6.2 offers its table propagator under a name that MiniZinc 2.6 no longer looks for, so
% without this file each table would be decomposed into element constraints.
predicate gecode_table_int(array[int] of var int: x, array[int] of int: t);

predicate fzn_table_int(array[int] of var int: x, array[int, int] of int: t) =
    gecode_table_int(x, array1d(t));
