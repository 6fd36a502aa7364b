"""How a table's own numbers are spelled. That settles a doubtful mark, and shows a lost one."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

from lenet.documents.boxes import ReadBox
from lenet.documents.results import Cell
from lenet.documents.tables.commas import votes_of, with_commas_settled
from lenet.documents.tables.grid import Place
from lenet.reading.decoding.facts import Facts
from lenet.reading.decoding.interpreting import Interpretation
from lenet.reading.decoding.weighing import judged_by, reweighed

FEWEST, USUAL_SHARE = 3, 0.75  # of a column's numbers, for a habit
HABIT_ODDS = 12  # how much likelier a reading is if it has the decimals of its column


def _decimals(answer: str | None) -> int:
    return len((answer or "").partition(".")[2])


def _with_usual_decimals(
    found: Interpretation, usual: Counter[int], facts: Facts
) -> tuple[Interpretation, bool]:
    """And whether it lacks the point that the others have. `usual` counts the decimals of its column."""
    (decimals, count), enough = usual.most_common(1)[0], max(FEWEST, USUAL_SHARE * usual.total())
    if count >= enough:
        found = reweighed(found, lambda said: HABIT_ODDS if _decimals(said) == decimals else 1, facts)
    is_whole = not _decimals(found.answer) and bool((found.answer or "").strip("0"))
    return found, is_whole and usual.total() - usual[0] >= enough


def with_habits(boxes: Mapping[Place, ReadBox[Cell]]) -> dict[Place, ReadBox[Cell]]:
    """A stated number of decimals says more than any habit."""
    lines = {
        at: box.line
        for at, box in boxes.items()
        if box.line and not box.reject and box.facts.decimals is None
    }
    numbers = {at: line.interpretation for at, line in lines.items() if line.interpretation.answer}
    columns, rows = defaultdict[int, list[Place]](list), Counter(row for row, _ in numbers)
    for at in numbers:
        columns[at[1]].append(at)
    first_pointed = min((row for (row, _), found in numbers.items() if _decimals(found.answer)), default=0)
    votes, weighed = votes_of(numbers.values()), dict(boxes)
    for places in columns.values():
        settled = with_commas_settled([numbers[at] for at in places], votes)
        usual = Counter(_decimals(found.answer) for found, _ in settled)
        for at, (found, is_odd) in zip(places, settled, strict=True):
            lacks_its_point = False
            if at[0] >= first_pointed or rows[at[0]] < 2:  # A row of years above all points is a header.
                found, lacks_its_point = _with_usual_decimals(found, usual, boxes[at].facts)
            box = boxes[at]._replace(
                line=replace(lines[at], interpretation=judged_by(found, boxes[at].facts))
            )
            weighed[at] = box.rejected("ambiguous") if is_odd or lacks_its_point else box
    return weighed
