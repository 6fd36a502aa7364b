"""Whole pages: their tables, their forms, and the one number that each is about."""
