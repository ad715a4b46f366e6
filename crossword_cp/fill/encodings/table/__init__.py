"""The `table` encoding, which ranks, cuts and splits the tables in NumPy before CP-SAT sees them.

`search` is the encoding. The CP-SAT model that it solves is in `../full_table.py`.
"""
