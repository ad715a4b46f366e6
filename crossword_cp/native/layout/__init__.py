"""Kernels of the frontier sweep: a decision diagram, and the rules that grow it."""
