"""Kernels that design a pattern of blocks.

Their C types are all in the .pxd files, so they also run, slowly, where nothing was compiled.
"""
