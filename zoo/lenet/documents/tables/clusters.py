"""Finds the numbers that stand in rows and columns, which is how a table without a frame shows itself."""

import numpy as np

from lenet.documents.writing.pieces import SAME_LINE, Piece, boxes_of, hull_of, usual_height
from lenet.documents.writing.rules import groups_of
from lenet.images.page import Numbers

# A piece's length, in its heights. Some 30 characters make a line of a paragraph rather than a cell.
PROSE_LENGTH = 22
# Any two numbers on a page may line up by chance.
FEWEST_NUMBERS = 3

# In heights of the number: how far under it the next one of its column may stand.
DROP_PAST_WORDS = 4.5  # There is room for one subheading or wrapped label.
DROP_PAST_BLANKS = 14  # There is room for some six empty cells.


def _is_cut_by_prose(upper: Piece, lower_y: float, numbers: Numbers, prose: Numbers) -> bool:
    """Whether prose runs between the two levels, and under one of the numbers in the upper one's row."""
    between = prose[(prose[:, 1] > upper.y) & (prose[:, 3] < lower_y)]
    row = numbers[(numbers[:, 1] < upper.y) & (upper.y < numbers[:, 3])]
    return bool(((between[:, :1] < row[:, 2]) & (row[:, 0] < between[:, 2:3])).any())


def _number_below(number: Piece, numbers: Numbers, words: Numbers, prose: Numbers) -> int | None:
    """The index of the next number in its column, if that is near and no prose lies between.

    `numbers`, `words` and `prose` are boxes.
    """
    lefts, tops, rights, bottoms = numbers.T
    ys = (tops + bottoms) / 2
    is_below = (lefts < number.right) & (rights > number.left) & (ys > number.y + number.height / 2)
    if not is_below.any():
        return None
    nearest = int(np.where(is_below, ys, np.inf).argmin())

    lefts, tops, rights, bottoms = words.T
    is_between = (lefts < number.right) & (rights > number.left) & (tops > number.y) & (bottoms < ys[nearest])
    longest_drop = DROP_PAST_WORDS if is_between.any() else DROP_PAST_BLANKS
    is_near = ys[nearest] - number.y < longest_drop * number.height
    return nearest if is_near and not _is_cut_by_prose(number, ys[nearest], numbers, prose) else None


def _number_after(number: Piece, numbers: Numbers, prose: Numbers) -> int | None:
    """The index of the next number in its row, if no prose lies between. `numbers` and `prose` are boxes."""
    lefts, tops, _, bottoms = numbers.T
    is_level = abs((tops + bottoms) / 2 - number.y) < SAME_LINE * number.height
    is_after = is_level & (lefts > number.x)
    if not is_after.any():
        return None
    nearest = int(np.where(is_after, lefts, np.inf).argmin())
    gap_end = lefts[nearest]

    lefts, tops, _, bottoms = prose.T
    is_between = (tops < number.y) & (bottoms > number.y) & (lefts > number.x) & (lefts < gap_end)
    return None if is_between.any() else nearest


def _linked_numbers(numbers: list[Piece], words: list[Piece]) -> list[list[Piece]]:
    """The groups that form when each number is linked to the next in its row and the next in its column."""
    number_boxes, word_boxes = boxes_of(numbers), boxes_of(words)
    prose_boxes = boxes_of([word for word in words if word.length > PROSE_LENGTH * word.height])
    links = []
    for index, number in enumerate(numbers):
        below = _number_below(number, number_boxes, word_boxes, prose_boxes)
        after = _number_after(number, number_boxes, prose_boxes)
        links += [(index, neighbour) for neighbour in (below, after) if neighbour is not None]
    return [[numbers[index] for index in group] for group in groups_of(len(numbers), links)]


def _share_in_columns_of(numbers: list[Piece], others: list[Piece]) -> float:
    """The share of `numbers` that stand over or under one of the `others`."""
    lefts, _, rights, _ = boxes_of(others).T
    xs = np.array([number.x for number in numbers])[:, None]
    return float(((lefts < xs) & (xs < rights)).any(1).mean())


# In heights of the writing: the room that a long heading takes between two sections of a table.
SECTION_GAP = 5.5
# As a share of each section's numbers. Two different tables seldom agree in so many of their columns.
SHARED_COLUMNS = 0.7


def _continues(upper: list[Piece], lower: list[Piece]) -> bool:
    """Whether the lower numbers are the next section of the upper ones' table."""
    _, _, _, upper_bottom = hull_of(upper)
    _, lower_top, _, _ = hull_of(lower)
    if lower_top - upper_bottom >= SECTION_GAP * usual_height(lower):
        return False
    return min(_share_in_columns_of(lower, upper), _share_in_columns_of(upper, lower)) > SHARED_COLUMNS


def clusters_of(numbers: list[Piece], words: list[Piece]) -> list[list[Piece]]:
    """The numbers of each likely table, the largest first. `words` are the page's other pieces."""
    groups = [group for group in _linked_numbers(numbers, words) if len(group) >= FEWEST_NUMBERS]
    clusters: list[list[Piece]] = []
    for group in sorted(groups, key=lambda group: hull_of(group)[1]):
        above = next((cluster for cluster in clusters if _continues(cluster, group)), None)
        if above:
            above.extend(group)
        else:
            clusters.append(group)
    return sorted(clusters, key=len, reverse=True)
