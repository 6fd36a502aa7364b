"""Whole pages: their tables, their forms, and the one number that each is about.

`writing` gathers what is on a page, as pieces of writing and rules. `tables` and `forms` then place those
pieces, and `boxes` gives each cell or field its verdict. `one` works on lines, as `read` does.
"""
