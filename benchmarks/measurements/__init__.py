"""Measurements of the product: accuracy, speed and memory. Each saves its figures in benchmarks/results."""
