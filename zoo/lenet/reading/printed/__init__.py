"""Reading a PDF's own text: checking its fonts, placing it, and finding its numbers."""
