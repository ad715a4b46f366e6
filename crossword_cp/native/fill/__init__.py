"""Kernels of the bitset search: propagation, backjumping and belief propagation."""
