"""The window: watching, commanding, rewinding and setting up."""
