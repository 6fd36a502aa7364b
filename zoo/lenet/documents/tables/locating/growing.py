"""Grows a table's region by the columns beside it, and by the headers and totals over and under it."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lenet.documents.geometry import FEWEST_FOR_A_PATTERN, WIDEST_SPACE, gap_between
from lenet.documents.tables.locating.clusters import PROSE_LENGTH
from lenet.documents.tables.region import Region
from lenet.documents.writing.pieces import SAME_LINE, Piece, hull_of, text_lines, usual_height
from lenet.documents.writing.script import IsNumber

LEFT, RIGHT = -1, 1
UP, DOWN = -1, 1

# In heights of the writing: the room around a table's outermost pieces, for their tails and marks.
MARGIN = 0.3

# In heights of the writing: how far a column may stand from a frame, or ragged entries stick out of one.
COLUMN_REACH = 4
# In heights of the writing. A row's name may be longer than other cells, but not a whole line of prose.
LONGEST_ROW_NAME = 1.5 * PROSE_LENGTH
# As a share of the table's rows. Half of them may be level with a neighbouring table's by chance.
FILLED_ROWS = 0.6
# As a share of the table's rows. A regression names only every second one.
NAMED_ROWS = 0.45


def _neighbour_of(row: list[Piece], side: int, beyond: list[Piece], height: float) -> Piece | None:
    """The nearest of the pieces `beyond` the table's side that is level with this row."""
    outermost = row[-1] if side == RIGHT else row[0]
    level = [piece for piece in beyond if abs(piece.y - outermost.y) < SAME_LINE * height]
    return min(level, key=lambda piece: side * piece.x, default=None)


def _is_near(piece: Piece, x: float, height: float) -> bool:
    return abs(piece.x - x) - piece.length / 2 < COLUMN_REACH * height


def _is_a_row_name(piece: Piece, side: int, is_number: IsNumber) -> bool:
    """Whether it is a few words of a PDF's text on the table's left. In pixels, clutter passes for those."""
    is_short = piece.length < PROSE_LENGTH * piece.height
    return side == LEFT and piece.is_text and is_short and not is_number(piece)


def _next_column(region: Region, side: int, pieces: list[Piece], is_number: IsNumber) -> list[Piece]:
    """The pieces that extend the table by a column on that side. Beside a frame, they must be near."""
    inside = region.pieces_among(pieces)
    height = usual_height(inside)
    rows = text_lines([piece for piece in inside if is_number(piece)])
    edge = region.right if side == RIGHT else region.left
    beyond = [piece for piece in pieces if side * (piece.x - edge) > 0]
    beyond = [piece for piece in beyond if region.top < piece.y < region.bottom]

    neighbours = []
    for row in rows:
        nearest = _neighbour_of(row, side, beyond, height)
        if nearest is None:
            continue
        is_an_entry = is_number(nearest) or _is_a_row_name(nearest, side, is_number)
        may_join = not region.is_framed or (_is_near(nearest, edge, height) and is_an_entry)
        if may_join and nearest.length < LONGEST_ROW_NAME * height:
            neighbours.append(nearest)
    if not neighbours:
        return []

    middle = float(np.median([piece.x for piece in neighbours]))
    column = [piece for piece in neighbours if _is_near(piece, middle, height)]
    are_names = not region.is_framed and all(_is_a_row_name(piece, side, is_number) for piece in column)
    fewest = (NAMED_ROWS if are_names else FILLED_ROWS) * len(rows)
    return column if len(column) > 1 and len(column) >= fewest else []


def _with_further_columns(region: Region, pieces: list[Piece], is_number: IsNumber) -> Region:
    for side in (LEFT, RIGHT):
        while column := _next_column(region, side, pieces, is_number):
            margin = usual_height(region.pieces_among(pieces)) / 2
            left, _, right, _ = hull_of(column)
            region = region.including((left - margin, region.top, right + margin, region.bottom))
    return region


# In heights of the writing: the pitch that is assumed for a table of one row, as in double spacing.
LONE_ROW_PITCH = 2
# So many of a table's last rows show how many numbers a row has. Its first rows may be headers.
LAST_ROWS = 3


@dataclass(frozen=True)
class _Body:
    """What the rows of a table look like, to compare the lines over and under it with."""

    height: float  # of its usual writing
    pitch: float  # from one row to the next
    fullest_row: list[Piece]  # It stands for the columns.
    numbers_in_a_row: int

    @classmethod
    def of(cls, pieces: list[Piece], is_number: IsNumber) -> "_Body":
        rows, height = text_lines(pieces), usual_height(pieces)
        pitches = np.diff([row[0].y for row in rows])
        pitch = float(np.median(pitches)) if pitches.size else LONE_ROW_PITCH * height
        numbers_in_a_row = max(sum(map(is_number, row)) for row in rows[-LAST_ROWS:])
        return cls(height, pitch, max(rows, key=len), numbers_in_a_row)

    def spans_columns(self, piece: Piece) -> bool:
        return sum(piece.left < cell.x < piece.right for cell in self.fullest_row) > 1

    def fits_columns(self, line: list[Piece]) -> bool:
        return not any(map(self.spans_columns, line))

    def is_row_of_numbers(self, line: list[Piece], is_number: IsNumber) -> bool:
        if not self.fits_columns(line):
            return False
        count = sum(map(is_number, line))
        return count > 1 and count >= self.numbers_in_a_row / 2

    def is_row_of_words(self, line: list[Piece], gap: float) -> bool:
        """Whether it is several cells of words, or the rest of a row's name that wrapped."""
        is_under_the_names = abs(line[0].left - self.fullest_row[0].left) < self.height
        return self.fits_columns(line) and (len(line) > 1 or (is_under_the_names and gap < self.pitch))

    def is_crowded_row(self, line: list[Piece]) -> bool:
        """Whether it may be a row whose numbers nearly touch: it has a name, and ends where the others do."""
        if len(line) == 1 or self.spans_columns(line[0]):
            return False
        return abs(line[-1].right - self.fullest_row[-1].right) < self.height / 2

    def names_most_columns(self, line: list[Piece]) -> bool:
        has_enough_names = len(line) >= FEWEST_FOR_A_PATTERN and len(line) > len(self.fullest_row) / 2
        return has_enough_names and self.fits_columns(line)

    def is_prose(self, line: list[Piece]) -> bool:
        """Whether it is a sentence or a title. A header may span columns too, but not from the first."""
        is_long = any(piece.length > PROSE_LENGTH * self.height for piece in line)
        return is_long or (self.spans_columns(line[0]) and line[0].left < self.fullest_row[0].x)


# In row pitches: the farthest that rows are added, and the widest gap before one.
FARTHEST_ROW, WIDEST_ROW_GAP = 12, 1.2
# In heights of the writing. Without a frame, a rule and its white space may set a header off by so much.
WIDEST_HEADER_GAP = 3.4
# A first line that names most columns is the header beyond doubt, so its gap may be so many times as wide.
SURE_HEADER_FACTOR = 2
# The headers of statistical tables wrap to about so many lines.
MOST_HEADER_LINES = 6


def _lines_beyond(region: Region, direction: int, pieces: list[Piece], reach: float) -> list[list[Piece]]:
    """The lines of writing over or under the region, the nearest first."""
    edge = region.bottom if direction == DOWN else region.top
    beyond = [piece for piece in pieces if 0 < direction * (piece.y - edge) < reach]
    in_line = [piece for piece in beyond if piece.right > region.left and piece.left < region.right]
    return text_lines(in_line)[::direction]


def _is_running_text(line: list[Piece], is_number: IsNumber) -> bool:
    """Whether it is a long line of words a space apart. In a fixed-width font, each is a piece of its own."""
    is_long = line[-1].right - line[0].left > PROSE_LENGTH * line[0].height
    is_unbroken = all(gap_between(*pair) < WIDEST_SPACE for pair in pairwise(line))
    return is_long and is_unbroken and len(line) > 1 and sum(map(is_number, line)) < len(line) / 2


def _is_next_row(
    line: list[Piece], rows_added: int, region: Region, body: _Body, is_number: IsNumber
) -> bool:
    """Whether the line extends the table by a row. `rows_added` counts those that its side has gained.

    Outside a frame only numbers do, such as totals under its last rule. Without a frame, words do too.
    """
    is_above = line[0].y < (region.top + region.bottom) / 2
    gap = region.top - line[0].y if is_above else line[0].y - region.bottom
    overhang = max(region.left - line[0].left, line[-1].right - region.right)
    if overhang > COLUMN_REACH * body.height or _is_running_text(line, is_number):
        return False
    if region.is_framed:
        return gap <= WIDEST_ROW_GAP * body.pitch and body.is_row_of_numbers(line, is_number)

    widest_gap = max(WIDEST_ROW_GAP * body.pitch, WIDEST_HEADER_GAP * body.height)
    if is_above and rows_added == 0 and body.names_most_columns(line):
        widest_gap *= SURE_HEADER_FACTOR
    if gap > widest_gap:
        return False
    if body.is_row_of_numbers(line, is_number) or body.is_row_of_words(line, gap):
        return True
    if is_above:
        return rows_added < MOST_HEADER_LINES and not body.is_prose(line)
    return body.is_crowded_row(line)


def _with_further_rows(region: Region, pieces: list[Piece], is_number: IsNumber) -> Region:
    inside = region.pieces_among(pieces)
    if not inside:
        return region
    body = _Body.of(inside, is_number)
    for direction in (UP, DOWN):
        lines = _lines_beyond(region, direction, pieces, FARTHEST_ROW * body.pitch)
        for rows_added, line in enumerate(lines):
            if not _is_next_row(line, rows_added, region, body, is_number):
                break
            region = region.including(hull_of(line), MARGIN * body.height)
    return region


def grown(seed: Region, pieces: list[Piece], is_number: IsNumber) -> Region:
    """The seed with the columns and rows that fit it. `pieces` are those that no other table holds."""
    widened = _with_further_columns(seed, pieces, is_number)
    return _with_further_rows(widened, pieces, is_number)
