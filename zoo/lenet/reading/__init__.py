"""From a page to the numbers on it, as the 1998 paper's graph transformer network does it."""
