"""The two executors of the rules: shaders on wgpu, and machine code."""
