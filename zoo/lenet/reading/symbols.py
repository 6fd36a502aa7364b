"""The classes of a reader that stand for no character, but say how the characters stand."""

SPACE = " "  # between a number and a word
BREAK = "|"  # a cell's wall or a wide gap, between two numbers
RAISED = "^"  # a power or a footnote's number
SPOILT = "?"  # a digit that is struck out, cut off, turned or half rolled away
SYMBOLS = (SPACE, BREAK, RAISED, SPOILT)
COMPARISONS = "<>≤≥~±"  # characters, but never mere marks: each says that the value is another
CURRENCIES = "$€£¥₹"


def kind_of(name: str) -> str:
    """The same for classes that run on as one character: a point in one column and a comma in the next."""
    return "." if name == "," else name
