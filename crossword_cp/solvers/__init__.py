"""Running solvers: deadlines, child processes, CP-SAT and PySAT."""
