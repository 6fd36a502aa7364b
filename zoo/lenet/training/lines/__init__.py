"""How readers learn from lines."""
