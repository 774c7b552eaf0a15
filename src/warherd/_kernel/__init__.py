"""The kernel language: a small typed subset of Python, compiled to WGSL and to machine code. See docs/kernels.md."""
