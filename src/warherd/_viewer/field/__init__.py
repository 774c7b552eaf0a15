"""Drawing the field in set-up: its features, its heights and its size. None of it needs a window."""
