"""From a page to the grids of its tables, and to what each cell holds."""
