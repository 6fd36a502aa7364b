"""Composes the lines and pages that the readers learn from."""
