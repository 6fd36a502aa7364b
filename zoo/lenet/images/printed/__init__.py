"""A PDF page's own text and rules, as far as a viewer really shows them."""
