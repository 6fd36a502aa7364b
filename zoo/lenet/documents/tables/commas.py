"""Whether the comma in 3,806 parts thousands or is the point. The rest of its table may tell."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from lenet.reading.decoding.grammars import UNSURE_POINT
from lenet.reading.decoding.interpreting import Glyph, Interpretation, with_reading

SEPARATOR, POINT = "", "."  # what it then says
FEWEST_VOTES, LEAD = 2, 4
_TELLING = {
    SEPARATOR: re.compile(r",\d{3}[.,]|\.(\d{1,2}|\d{4,})$|^\D*0\.\d"),
    POINT: re.compile(r"\.\d{3},|,(\d{1,2}|\d{4,})$|^\D*0,\d"),
}
_HUNDREDS, _POINT_OR_THOUSANDS = re.compile(r"-?[1-9]\d\d"), re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def _written(found: Interpretation) -> str:
    return "".join(glyph.written for glyph in found.glyphs)


def _is_unsure(found: Interpretation) -> bool:
    return UNSURE_POINT in next(iter(found.readings), "")


def votes_of(numbers: Iterable[Interpretation]) -> Counter[str]:
    clear = [_written(found) for found in numbers if found.margin]
    return Counter(mark for written in clear for mark, telling in _TELLING.items() if telling.search(written))


def _with_commas_as(found: Interpretation, mark: str) -> Interpretation:
    if not any(UNSURE_POINT in said for said in found.readings):
        return found
    sources: dict[str, str] = {}
    readings: dict[str, float] = defaultdict(float)
    for said, chance in found.readings.items():
        sources.setdefault(plain := said.replace(UNSURE_POINT, mark), said)
        readings[plain] += chance

    def glyphs_of(reading: str) -> list[Glyph]:
        glyphs, is_unsure = found.glyphs_of(sources[reading]), UNSURE_POINT in sources[reading]
        return [replace(each, said=mark) if is_unsure and each.written == "," else each for each in glyphs]

    ranked = dict(sorted(readings.items(), key=lambda each: -each[1]))
    return with_reading(replace(found, readings=ranked, glyphs_of=glyphs_of), *next(iter(ranked.items())))


def with_commas_settled(
    column: list[Interpretation], votes: Counter[str]
) -> list[tuple[Interpretation, bool]]:
    """Each with whether its mark still has two meanings. `votes` are those of the whole table."""
    # Whole numbers under a thousand stand among larger ones, but hardly among three decimals.
    votes = votes + Counter({SEPARATOR: sum(bool(_HUNDREDS.fullmatch(_written(each))) for each in column)})
    mark, other = (POINT, SEPARATOR) if votes[POINT] > votes[SEPARATOR] else (SEPARATOR, POINT)
    is_known, unsure = votes[mark] >= max(FEWEST_VOTES, LEAD * votes[other]), sum(map(_is_unsure, column))
    # Among decimal commas a point may part thousands, and among thousands commas it may have lost its tail.
    points = [bool(_POINT_OR_THOUSANDS.fullmatch(_written(each))) for each in column]
    points_are_odd = is_known and (not unsure if mark == POINT else unsure > sum(points))
    return [
        (_with_commas_as(found, mark), (_is_unsure(found) and not is_known) or (is_point and points_are_odd))
        for found, is_point in zip(column, points, strict=True)
    ]
