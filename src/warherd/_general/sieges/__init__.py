"""The general in sieges: behind walls, and before them."""
