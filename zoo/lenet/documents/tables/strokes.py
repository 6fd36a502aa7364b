"""Finds the long strokes that run through a piece of writing, which the reader takes for rules."""

import numpy as np

from lenet.documents.tables.borders import Border
from lenet.documents.writing.pieces import Piece
from lenet.documents.writing.rules import Rules

# In heights of the piece. A rule that passes further from its middle is one that the writing stands on.
THROUGH_THE_MIDDLE = 0.2
# In heights of the piece. A rule that stops so far short of its end still crosses its last digit.
HALF_A_DIGIT = 1 / 3


def is_struck(piece: Piece, level: Rules) -> bool:
    """Whether a level rule runs through the piece's middle, from its first character to its last.

    This is for a rule that runs on, as through a whole row. The reader itself sees a stroke that ends with
    its number.
    """
    half_a_digit = HALF_A_DIGIT * piece.height
    across = level[(level.starts < piece.left + half_a_digit) & (level.ends > piece.right - half_a_digit)]
    return bool((abs(across.at(piece.x) - piece.y) < THROUGH_THE_MIDDLE * piece.height).any())


# In heights of the writing. A 1 is shorter.
LONG_STROKE = 3


def is_crossed(piece: Piece, upright: Rules, walls: list[Border]) -> bool:
    """Whether a long upright stroke other than a wall crosses it. A stamp's rim could pass for a 1."""
    long_strokes = upright[upright.ends - upright.starts > LONG_STROKE * piece.height]
    stroke_xs = long_strokes.passing(piece.y, slack=piece.height / 2)
    crossing_xs = stroke_xs[(piece.left < stroke_xs) & (stroke_xs < piece.right)]
    if not crossing_xs.size:
        return False
    wall_xs = np.concatenate([wall.rules.at(piece.y) if wall.rules else [wall.place] for wall in walls])
    return any(abs(wall_xs - x).min() > piece.height / 2 for x in crossing_xs)
