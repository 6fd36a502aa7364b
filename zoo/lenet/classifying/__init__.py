"""Reading one character."""
