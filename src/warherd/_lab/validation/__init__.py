"""Published results, fought again with the ordinary engine."""
