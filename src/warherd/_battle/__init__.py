"""Battle, Result and Recording: the one stepping loop and the one path for orders."""
