"""From a page to the grids of its tables, and to what each cell holds. Start at `reader`.

1. `flattening` makes a photo's lines straight and level.
2. `locating` finds the region that each table takes up.
3. `entries` parts and joins the region's pieces of writing, until each is one whole number or phrase.
4. `grids` finds the rows and columns of those entries. `layout` runs steps 2 to 4 for a page.
5. `reader` reads each cell, and `habits` judges it again with its column.

A wall is an upright rule, and a floor a level one. A gutter is the white space between two columns.
"""
