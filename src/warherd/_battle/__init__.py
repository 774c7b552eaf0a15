"""A battle being fought, and its result: the one stepping loop and the one path for orders."""
