"""Public data sets and users' folders."""
