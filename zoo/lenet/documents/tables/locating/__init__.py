"""Finds where tables lie. `regions` starts each from `frames` or `clusters`, and `growing` completes it."""
