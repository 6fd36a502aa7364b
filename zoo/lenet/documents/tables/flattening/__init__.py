"""Makes a photographed page flat. `courses` traces its lines, `bends` fits them, and `pages` resamples."""
