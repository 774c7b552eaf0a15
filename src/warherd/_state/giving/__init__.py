"""The kernels that carry out orders. They run on the host for both engines, and are compiled once for all rules."""
