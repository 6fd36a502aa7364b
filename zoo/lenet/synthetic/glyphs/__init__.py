"""The shapes of single characters, and the pens that draw them."""
