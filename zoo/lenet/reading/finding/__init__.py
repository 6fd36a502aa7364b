"""From a page to its lines of writing."""
