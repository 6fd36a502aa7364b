"""Tests of what the papers claim about their networks. Each saves its figures in benchmarks/results."""
