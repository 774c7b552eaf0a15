"""Recordings and snapshots: their containers, their migrations, and the checks on what they hold."""
