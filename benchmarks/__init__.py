"""The figures of the manual. `python -m benchmarks` lists the scripts, from the top of the repository."""
