"""The kernel of the proof checker. It uses nothing from the other kernels."""
