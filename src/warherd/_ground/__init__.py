"""The survey of the ground: its plots, its relief, and the ways round its obstacles."""
