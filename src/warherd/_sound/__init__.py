"""Frames to sound, synthesised here and placed by the camera."""
