"""Proposes the fields of a form from its picture, as a start for its template.

1. `ruling` finds the *places* to write in: each ruled box, and the room above each writing line.
2. `cells` reads what stands in each place, which makes it a *cell*. It groups neighbouring cells into *runs*,
   which are rows or columns, and tells which cells are captions.
3. `fields` makes fields of the other cells, and names each after its caption. Start at its `proposals_on`.
"""
