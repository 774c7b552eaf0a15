"""The one harness for speed: staged battles, and their timing."""
