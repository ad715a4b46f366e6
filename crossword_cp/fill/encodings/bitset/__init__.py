"""The default search: the slots' tables as bitsets, over the kernels in `native/fill`.

`search` is the encoding. Every number that steers it is in `parameters`.
"""
