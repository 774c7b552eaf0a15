"""A battle's state on the host: how it starts, how orders change it, and how it is laid out for an engine."""
