"""What is written on a page, and where its rules run. Tables and forms are fitted to that.

`survey` gathers the `pieces` and the `rules`, and `script` reads a piece when a later step asks for it.
"""
