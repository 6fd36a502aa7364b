"""Finds the rows, the columns and the cells of a table's entries. Start at `grid.fit_grid`."""
