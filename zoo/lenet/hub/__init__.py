"""An alias, for pickles of format 1."""
