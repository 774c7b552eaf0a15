"""Ramparts, stairs, gates and the walls that go with them: where they stand, their meshes, and how they fall."""
