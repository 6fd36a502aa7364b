"""Finds the numbers that stand in rows and columns, which is how a table without a frame shows itself."""

import numpy as np

from lenet.documents.geometry import FEWEST_FOR_A_PATTERN, Extents, holds
from lenet.documents.writing.pieces import SAME_LINE, Piece, boxes_of, hull_of, usual_height
from lenet.documents.writing.rules import groups_of

# A piece's length, in its heights. Some 30 characters make a line of a paragraph rather than a cell.
PROSE_LENGTH = 22

# In heights of the number: how far under it the next one of its column may stand.
DROP_PAST_WORDS = 4.5  # There is room for one subheading or wrapped label.
DROP_PAST_BLANKS = 14  # There is room for some six empty cells.


def _is_cut_by_prose(upper: Piece, lower_y: float, numbers: Extents, prose: Extents) -> bool:
    """Whether prose runs between the two levels, and under one of the numbers in the upper one's row."""
    is_between = (prose.tops > upper.y) & (prose.bottoms < lower_y)
    if not is_between.any():
        return False
    is_in_the_row = (numbers.tops < upper.y) & (upper.y < numbers.bottoms)
    starts_before = prose.lefts[is_between, None] < numbers.rights[is_in_the_row]  # [prose, number]
    ends_after = prose.rights[is_between, None] > numbers.lefts[is_in_the_row]
    return bool((starts_before & ends_after).any())


def _has_a_word_between(upper: Piece, lower_y: float, words: Extents) -> bool:
    """Whether a word stands under the piece, and above that level."""
    is_in_the_column = (words.lefts < upper.right) & (words.rights > upper.left)
    is_between = (words.tops > upper.y) & (words.bottoms < lower_y)
    return bool((is_in_the_column & is_between).any())


def _number_below(number: Piece, numbers: Extents, words: Extents, prose: Extents) -> int | None:
    """The index of the next number in this one's column. None if it is far off, or prose lies between.

    It must be nearer where `words` lie between the two than where only blank paper does.
    """
    ys = numbers.ys
    is_in_the_column = (numbers.lefts < number.right) & (numbers.rights > number.left)
    is_below = is_in_the_column & (ys > number.y + number.height / 2)
    if not is_below.any():
        return None
    nearest = int(np.where(is_below, ys, np.inf).argmin())
    lower_y = ys[nearest]

    drop = (lower_y - number.y) / number.height
    if drop >= DROP_PAST_WORDS and _has_a_word_between(number, lower_y, words):
        return None
    if drop >= DROP_PAST_BLANKS or _is_cut_by_prose(number, lower_y, numbers, prose):
        return None
    return nearest


def _number_after(number: Piece, numbers: Extents, prose: Extents) -> int | None:
    """The index of the next number in this one's row. None if prose lies between."""
    is_level = abs(numbers.ys - number.y) < SAME_LINE * number.height
    is_after = is_level & (numbers.lefts > number.x)
    if not is_after.any():
        return None
    nearest = int(np.where(is_after, numbers.lefts, np.inf).argmin())

    is_in_the_row = (prose.tops < number.y) & (prose.bottoms > number.y)
    starts_between = (prose.lefts > number.x) & (prose.lefts < numbers.lefts[nearest])
    return None if (is_in_the_row & starts_between).any() else nearest


def _linked_numbers(numbers: list[Piece], words: list[Piece]) -> list[list[Piece]]:
    """The groups that form when each number is linked to the next in its row and the next in its column."""
    number_boxes, word_boxes = Extents.of(numbers), Extents.of(words)
    prose_boxes = Extents.of([word for word in words if word.length > PROSE_LENGTH * word.height])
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


def _take_turns(one: list[Piece], other: list[Piece], words: list[Piece]) -> bool:
    """Whether the two are side by side with no word between, as an account's inner and outer columns are.

    No row has a number in both of those, so nothing links them.
    """
    lefts, tops, rights, bottoms = np.transpose([hull_of(one), hull_of(other)])
    left, top, right, bottom = rights.min(), tops.max(), lefts.max(), bottoms.min()  # of the space between
    is_beside = bool(left < right and top < bottom)
    return is_beside and not any(holds((left, top, right, bottom), word) for word in words)


def clusters_of(numbers: list[Piece], words: list[Piece]) -> list[list[Piece]]:
    """The numbers of each likely table, the largest first. `words` are the page's other pieces."""
    groups = [group for group in _linked_numbers(numbers, words) if len(group) >= FEWEST_FOR_A_PATTERN]
    clusters: list[list[Piece]] = []
    for group in sorted(groups, key=lambda group: hull_of(group)[1]):
        for cluster in clusters:
            if _continues(cluster, group) or _take_turns(cluster, group, words):
                cluster.extend(group)
                break
        else:
            clusters.append(group)
    return sorted(clusters, key=len, reverse=True)
