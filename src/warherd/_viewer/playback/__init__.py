"""Moving through a battle, live or recorded, on a thread apart from the window."""
