"""The public faces that join several layers: they check what a user passes, and hand on what lies behind it."""
