"""Kernels that every rule builds on: finding others, and wounding them."""
