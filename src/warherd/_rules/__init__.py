"""The rules of battle, each as WGSL with a Numba twin."""
