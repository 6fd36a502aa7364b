"""Judges each cell of a table with its column. That settles a doubtful point, and shows a lost one."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

from lenet.documents.boxes import ReadBox
from lenet.documents.geometry import FEWEST_FOR_A_PATTERN, Place
from lenet.documents.notation import lists_notes
from lenet.documents.results import Cell
from lenet.documents.tables.entries.names import ends_in_a_cell
from lenet.reading.decoding.weighing import judged_by, reweighed
from lenet.reading.printed.numbers import TextLine
from lenet.reading.read_line import ReadLine
from lenet.reading.spelling import ends_in_money, holds_an_amount, is_letter

Boxes = Mapping[Place, ReadBox[Cell]]

USUAL_SHARE = 0.75  # of a column's numbers. So many make a habit, with room for a total or a misreading.
HABIT_ODDS = 12  # how much likelier a reading is if it has the decimals of its column
MAY_BE_A_NUMBER = 0.001  # the chance that what looks like a word is one; most real words get far less
_MAY_BE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_NUMBER_WITH_UNIT = re.compile(r"\W*[^\W\d]{0,3}\W*\d+[^\W\d]{0,4}\W*")  # 5bn, USD5 or Rs.6/-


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


def _answers_to_compare(boxes: Boxes) -> dict[Place, str]:
    """The answer of each cell that is not rejected, and for which the user stated no number of decimals."""
    return {
        place: box.line.interpretation.answer
        for place, box in boxes.items()
        if box.line and box.line.interpretation.answer and not box.reject and box.facts.decimals is None
    }


def _rows_of_whole_headers(answers: Mapping[Place, str]) -> set[int]:
    """The rows of several whole numbers that stand above the first decimals, as a header of years does."""
    rows_with_decimals = (row for (row, _), answer in answers.items() if _decimals(answer))
    first_row_with_decimals = min(rows_with_decimals, default=0)
    numbers_by_row = Counter(row for row, _ in answers)
    return {row for row, count in numbers_by_row.items() if row < first_row_with_decimals and count > 1}


def _with_decimals_as_in_their_columns(boxes: Boxes) -> dict[Place, ReadBox[Cell]]:
    """Compares each number with how many decimals its column usually has, and mends or rejects an odd one.

    Only numbers that were read from pixels change, since a PDF's own text leaves no doubt to settle.
    """
    answers = _answers_to_compare(boxes)
    headers = _rows_of_whole_headers(answers)
    counts_by_column: dict[int, Counter[int]] = defaultdict(Counter)
    for (_, column), answer in answers.items():
        counts_by_column[column][_decimals(answer)] += 1

    judged = dict(boxes)
    for row, column in answers:
        box = boxes[row, column]
        if isinstance(box.line, ReadLine) and row not in headers:
            judged[row, column] = _with_usual_decimals(box, box.line, counts_by_column[column])
    return judged


def _holds_names(column: list[ReadBox[Cell]], is_first: bool) -> bool:
    """Whether a column without numbers holds names, and not numbers with a unit, which would repeat."""
    texts = [box for box in column if box.reject == "text"]
    mixed = [box for box in column if box.reject == "with-text"]
    letters = {"".join(filter(is_letter, box.spelling)) for box in mixed if isinstance(box.line, TextLine)}
    have_varied_letters = len(letters) > len(mixed) / 2 and len(letters) >= FEWEST_FOR_A_PATTERN
    return len(texts) > len(mixed) or (is_first and have_varied_letters)


def _may_hide_an_amount(box: ReadBox[Cell], has_numbers_beside: bool) -> bool:
    """Whether a name's number matters. In a PDF's text, that of `Cheque 000412` beside an amount does not."""
    if isinstance(box.line, TextLine) and has_numbers_beside:
        return ends_in_money(box.spelling) or ends_in_a_cell(box.line.phrase)
    return holds_an_amount(box.spelling)


def _with_names_as_text(boxes: Boxes) -> dict[Place, ReadBox[Cell]]:
    """Makes `text` of a header or a row's name that holds a small number, as `Level 1` does."""
    numbers = [place for place, box in boxes.items() if box.line and box.reject not in ("text", "with-text")]
    rows_with_numbers = {row for row, _ in numbers}
    columns_with_numbers = {column for _, column in numbers}
    first_row = min(rows_with_numbers, default=0)
    other_columns = defaultdict(list)
    for (_, column), box in boxes.items():
        if column not in columns_with_numbers:
            other_columns[column].append(box)
    columns_of_names = {column for column, own in other_columns.items() if _holds_names(own, column == 0)}

    named = dict(boxes)
    for (row, column), box in boxes.items():
        is_header = row < first_row and column in columns_with_numbers
        may_be_a_name = box.reject == "with-text" and (is_header or column in columns_of_names)
        if may_be_a_name and not _may_hide_an_amount(box, row in rows_with_numbers):
            named[row, column] = box._replace(reject="text")
    return named


def _with_number_like_words_flagged(boxes: Boxes) -> dict[Place, ReadBox[Cell]]:
    """Changes `text` to a reason that a person must check, where a word may be a number of its column.

    It may if it stands under that column's numbers, and is blurred digits or a number with a unit.
    """
    first_rows: dict[int, int] = {}  # for each column, the row of its first number
    for (row, column), box in sorted(boxes.items()):
        has_an_answer = box.line and box.line.interpretation.answer and not box.reject
        if has_an_answer or (box.reject == "with-text" and isinstance(box.line, TextLine) and column):
            first_rows.setdefault(column, row)

    shown = dict(boxes)
    for (row, column), box in boxes.items():
        is_under_numbers = row > first_rows.get(column, row)
        if not (is_under_numbers and box.reject == "text" and any(map(is_letter, box.spelling))):
            continue
        if isinstance(box.line, ReadLine):
            found = box.line.interpretation
            if found.answer and found.legible > MAY_BE_A_NUMBER:
                shown[row, column] = box._replace(reject="not-a-character")
        elif _NUMBER_WITH_UNIT.fullmatch(box.spelling):
            shown[row, column] = box._replace(reject="with-text")
    return shown


def _with_lists_of_notes_rejected(boxes: Boxes) -> dict[Place, ReadBox[Cell]]:
    """Rejects the 5,6 of a PDF's text in a column of notes' numbers. It is a list, and no fraction."""
    by_column: dict[int, dict[Place, ReadBox[Cell]]] = defaultdict(dict)
    for (row, column), box in boxes.items():
        if isinstance(box.line, TextLine) and not box.reject:
            by_column[column][row, column] = box
    judged = dict(boxes)
    for own in by_column.values():
        with_commas = {place: box for place, box in own.items() if "," in box.spelling}
        if with_commas and lists_notes([box.spelling for box in own.values()]):
            judged |= {place: box.rejected("ambiguous") for place, box in with_commas.items()}
    return judged


def with_habits(boxes: Boxes, decimal_mark: str) -> dict[Place, ReadBox[Cell]]:
    """A table's cells, each judged again by the rest of its column. `decimal_mark` is the page's."""
    boxes = _with_names_as_text(boxes)
    boxes = _with_number_like_words_flagged(boxes)
    if decimal_mark == "point":
        boxes = _with_lists_of_notes_rejected(boxes)
    return _with_decimals_as_in_their_columns(boxes)
