"""Battles as environments for reinforcement learning. Only `warherd.env` imports this package."""
