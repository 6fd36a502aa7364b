"""The Hub's client, and downloads through it."""
