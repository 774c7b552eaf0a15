"""Many battles: sweeps, their reports, balancing, and validation."""
