"""Halide kernels for the CPU: compiled for this machine on first use, and kept for later runs."""
