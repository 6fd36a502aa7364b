"""Lines of writing, with a box for each character, before they meet a page."""
