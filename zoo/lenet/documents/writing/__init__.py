"""What is written on a page, and where its rules run. Tables and forms are fitted to that.

1. `survey` gathers the `pieces` of writing and the `rules`. They come from a PDF's text, or from the finder,
   which `sights` runs and whose maps `mapped` takes apart. `strays` finds the ink that is left.
2. `script` reads a piece when a later step asks for it, along the line that `framing` gives.
"""
