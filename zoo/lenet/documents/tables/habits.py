"""Judges each cell of a table with its column. That settles a doubtful point, and shows a lost one."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

from lenet.documents.boxes import ReadBox
from lenet.documents.geometry import FEWEST_FOR_A_PATTERN
from lenet.documents.results import Cell
from lenet.documents.tables.grids.grid import Place
from lenet.reading.decoding.weighing import judged_by, reweighed
from lenet.reading.read_line import ReadLine
from lenet.reading.spelling import holds_an_amount, is_letter

Boxes = Mapping[Place, ReadBox[Cell]]

USUAL_SHARE = 0.75  # of a column's numbers. So many make a habit, with room for a total or a misreading.
HABIT_ODDS = 12  # how much likelier a reading is if it has the decimals of its column
MAY_BE_A_NUMBER = 0.001  # the chance that what looks like a word is one; most real words get far less
_MAY_BE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def _decimals(answer: str | None) -> int:
    return len((answer or "").partition(".")[2])


def _with_usual_decimals(box: ReadBox[Cell], line: ReadLine, counts: Counter[int]) -> ReadBox[Cell]:
    """Favours the readings with the column's usual decimals, and rejects one whose point is lost or odd.

    `counts` says how many of the column's numbers have 0 decimals, 1 decimal, and so on.
    """
    found = line.interpretation
    usual, count = counts.most_common(1)[0]
    enough = max(FEWEST_FOR_A_PATTERN, USUAL_SHARE * counts.total())
    if count >= enough:
        found = reweighed(found, lambda said: HABIT_ODDS if _decimals(said) == usual else 1, box.facts)
    box = box._replace(line=replace(line, interpretation=judged_by(found, box.facts)))

    answer = found.answer or ""
    with_decimals = counts.total() - counts[0]
    lacks_its_point = not _decimals(answer) and bool(answer.strip("0")) and with_decimals >= enough
    # In small print a comma and a point look alike, so among whole numbers 52.071 may be 52,071.
    has_an_odd_point = _MAY_BE_THOUSANDS.fullmatch(answer) and with_decimals < USUAL_SHARE * counts.total()
    return box.rejected("ambiguous") if lacks_its_point or has_an_odd_point else box


def _with_decimals_weighed(boxes: Boxes) -> dict[Place, ReadBox[Cell]]:
    """Weighs each number that was read from pixels by the decimals of its column.

    A PDF's own text leaves no doubt to settle, and a stated number of decimals says more than a habit.
    """
    answers = {
        place: box.line.interpretation.answer
        for place, box in boxes.items()
        if box.line and box.line.interpretation.answer and not box.reject and box.facts.decimals is None
    }
    numbers_by_row = Counter(row for row, _ in answers)
    rows_with_decimals = (row for (row, _), answer in answers.items() if _decimals(answer))
    first_row_with_decimals = min(rows_with_decimals, default=0)
    # For each column, how many of its numbers have no decimals, one, two, and so on.
    counts_by_column: dict[int, Counter[int]] = defaultdict(Counter)
    for (_, column), answer in answers.items():
        counts_by_column[column][_decimals(answer)] += 1

    weighed = dict(boxes)
    for row, column in answers:
        box = boxes[row, column]
        is_header = row < first_row_with_decimals and numbers_by_row[row] > 1  # such as a row of years
        if isinstance(box.line, ReadLine) and not is_header:
            weighed[row, column] = _with_usual_decimals(box, box.line, counts_by_column[column])
    return weighed


def _with_names_as_text(boxes: Boxes) -> dict[Place, ReadBox[Cell]]:
    """Makes `text` of a header or a row's name that holds a small number, as `Level 1` does."""
    numbers = [place for place, box in boxes.items() if box.line and box.reject not in ("text", "with-text")]
    first_row = min((row for row, _ in numbers), default=0)
    columns_with_numbers = {column for _, column in numbers}
    texts = Counter(column for (_, column), box in boxes.items() if box.reject == "text")
    mixed = Counter(column for (_, column), box in boxes.items() if box.reject == "with-text")

    named = dict(boxes)
    for (row, column), box in boxes.items():
        is_header = row < first_row and column in columns_with_numbers
        is_name = column not in columns_with_numbers and texts[column] > mixed[column]
        if box.reject == "with-text" and (is_header or is_name) and not holds_an_amount(box.spelling):
            named[row, column] = box._replace(reject="text")
    return named


def _with_bad_numbers_shown(boxes: Boxes) -> dict[Place, ReadBox[Cell]]:
    """Hands a person each word under a column's numbers that may be blurred digits."""
    first_rows: dict[int, int] = {}
    for (row, column), box in sorted(boxes.items()):
        if box.line and box.line.interpretation.answer and not box.reject:
            first_rows.setdefault(column, row)

    shown = dict(boxes)
    for (row, column), box in boxes.items():
        is_under_numbers = row > first_rows.get(column, row)
        is_letters = box.reject == "text" and any(map(is_letter, box.spelling))
        if is_letters and is_under_numbers and isinstance(box.line, ReadLine):
            found = box.line.interpretation
            if found.answer and found.legible > MAY_BE_A_NUMBER:
                shown[row, column] = box._replace(reject="not-a-character")
    return shown


def with_habits(boxes: Boxes) -> dict[Place, ReadBox[Cell]]:
    """A table's cells, each judged again by what the rest of its column holds."""
    boxes = _with_names_as_text(boxes)
    boxes = _with_bad_numbers_shown(boxes)
    return _with_decimals_weighed(boxes)
