"""Layouts, fixed point and errors: what every other layer shares."""
