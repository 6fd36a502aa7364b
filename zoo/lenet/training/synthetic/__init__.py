"""Synthetic photos of characters, for the locator and the photo model."""
