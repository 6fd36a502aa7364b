"""The trained models, a folder each."""
