"""The figures of the manual. Run a module from the top of the repository, with `python -m`."""
