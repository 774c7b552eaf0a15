"""Reading glTF 2.0, trusting nothing in it."""
