"""How a table's own numbers are spelled. That settles a doubtful mark, and shows a lost one."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

from lenet.documents.boxes import ReadBox
from lenet.documents.results import Cell
from lenet.documents.tables.grid import Place
from lenet.reading.decoding.facts import Facts
from lenet.reading.decoding.grammars import UNSURE_POINT
from lenet.reading.decoding.interpreting import Interpretation, with_reading
from lenet.reading.decoding.weighing import reweighed

FEWEST, USUAL_SHARE = 3, 0.75  # of a column's numbers, for a habit
HABIT_ODDS = 12  # how much likelier a reading is if it has the decimals of its column
Numbers = dict[Place, Interpretation]


def _likeliest(found: Interpretation) -> str:
    return next(iter(found.readings), "")


def _comma_votes(found: Interpretation) -> Counter[str]:
    """For what a comma before three digits stands for in its table: nothing, or the point."""
    written = "".join(glyph.written for glyph in found.glyphs)
    if found.log_odds <= 0 or UNSURE_POINT in _likeliest(found):
        return Counter()
    if re.search(r",\d{3}[.,]", written) or re.search(r"\.(\d{1,2}|\d{4,})\b|\b0\.\d", written):
        return Counter([""])
    return Counter(["."] * bool(re.search(r",(\d{1,2}|\d{4,})\b|\b0,\d", written)))


def _with_commas_as(found: Interpretation, mark: str, is_sure: bool) -> Interpretation:
    if not any(UNSURE_POINT in said for said in found.readings):
        return found
    sources: dict[str, str] = {}
    readings: dict[str, float] = defaultdict(float)
    for said, chance in found.readings.items():
        sources.setdefault(plain := said.replace(UNSURE_POINT, mark), said)
        readings[plain] += chance

    def glyphs_of(reading: str) -> list:  # type: ignore[type-arg]
        is_unsure = UNSURE_POINT in sources[reading]
        return [
            replace(each, said=mark) if is_unsure and each.written == "," else each
            for each in found.glyphs_of(sources[reading])
        ]

    ranked = dict(sorted(readings.items(), key=lambda each: -each[1]))
    best, chance = next(iter(ranked.items()))
    was_unsure = UNSURE_POINT in _likeliest(found)
    misfit = None if was_unsure and found.misfit == "ambiguous" else found.misfit
    plain_one = with_reading(
        replace(found, readings=ranked, glyphs_of=glyphs_of, misfit=misfit), best, chance
    )
    return plain_one if is_sure or not was_unsure else replace(plain_one, log_odds=0, misfit="ambiguous")


def _with_commas_settled(numbers: Numbers, columns: Mapping[int, list[Place]]) -> Numbers:
    votes, settled = sum(map(_comma_votes, numbers.values()), Counter[str]()), dict(numbers)
    for places in columns.values():
        said = [_likeliest(numbers[at]) for at in places]
        # Whole numbers under a thousand stand among larger ones, but hardly among three decimals.
        own = votes + Counter({"": sum(bool(re.fullmatch(r"-?[1-9]\d\d", each)) for each in said)})
        mark, is_sure = (
            ("." if own["."] > own[""] else ""),
            max(own.values(), default=0) > 4 * min(own["."], own[""]),
        )
        settled |= {at: _with_commas_as(numbers[at], mark, is_sure) for at in places}
    return settled


def _decimals(answer: str) -> int:
    return len(answer.partition(".")[2])


def with_habits(boxes: Mapping[Place, ReadBox[Cell]]) -> dict[Place, ReadBox[Cell]]:
    """A stated number of decimals says more than any habit."""
    numbers = {
        at: box.line.interpretation
        for at, box in boxes.items()
        if box.line and not box.reject and box.line.interpretation.answer and box.facts.decimals is None
    }
    columns: dict[int, list[Place]] = defaultdict(list)
    for at in numbers:
        columns[at[1]].append(at)
    numbers, lost = _with_commas_settled(numbers, columns), list[Place]()
    first_pointed = min(
        (row for (row, _), found in numbers.items() if "." in (found.answer or "")), default=0
    )
    for places in columns.values():
        counts = Counter(_decimals(numbers[at].answer or "") for at in places)
        (usual, count), pointed = counts.most_common(1)[0], len(places) - counts[0]
        for at in places:
            found = numbers[at]
            if count >= max(FEWEST, USUAL_SHARE * len(places)) and not (usual and at[0] < first_pointed):
                odds = {said: HABIT_ODDS if _decimals(said) == usual else 1 for said in found.readings}
                numbers[at] = found = reweighed(found, odds.__getitem__, boxes[at].facts or Facts())
            # A row of headers stands above all points, and has several numbers without one.
            is_header = at[0] < first_pointed and sum(row == at[0] for row, _ in numbers) > 1
            is_odd = pointed >= max(FEWEST, USUAL_SHARE * len(places)) and "." not in (found.answer or "")
            is_odd &= bool((found.answer or "").strip("0")) and not is_header
            # Among thousands, a point before three digits may be a comma that lost its tail.
            is_odd |= (
                not usual and count >= FEWEST and _decimals(found.answer or "") == 3 == counts.get(3, 0) * 3
            )
            lost += [at] * is_odd
    weighed = {
        at: boxes[at]._replace(line=replace(boxes[at].line, interpretation=found))
        for at, found in numbers.items()
    }  # type: ignore[type-var]
    return {**boxes, **weighed, **{at: weighed[at].rejected("ambiguous") for at in lost}}
