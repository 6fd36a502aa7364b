"""Composed whole pages."""
