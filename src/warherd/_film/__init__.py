"""Cameras, the director and video."""
