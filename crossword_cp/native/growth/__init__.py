"""Kernels that grow blocks and letters together. A cell holds a *symbol*: 0 is a block."""
