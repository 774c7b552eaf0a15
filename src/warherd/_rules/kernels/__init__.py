"""The kernels. Each `.py` file is the twin of the `.wgsl` beside it: the same functions, in the same order."""
