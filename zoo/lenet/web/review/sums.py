"""Works a page's sums out again from its entries, and keeps its totals in step with them."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from lenet.documents.results import NO_NUMBER, Cell, Field, problem_of
from lenet.documents.totals import Parts, Term
from lenet.reading.decoding.facts import value_of
from lenet.web.review.entries import is_a_dash
from lenet.web.review.items import Item, Keys, Line

SUM_DIFFERS = "sum-differs"
PageLines = Mapping[int, Line]  # by their places


class WorkedSum(NamedTuple):
    """A template's sum, added up with the values that its terms have now."""

    total: int  # its place
    parts: list[int]
    wording: str
    comes_to: Decimal | None  # None if a part has no value
    stated: Decimal | None  # None if the total has none

    @property
    def terms(self) -> list[int]:
        return [*self.parts, self.total]

    @property
    def holds(self) -> bool:
        return self.comes_to is not None and self.comes_to == self.stated

    @property
    def differs(self) -> bool:
        return None not in (self.comes_to, self.stated) and not self.holds

    @property
    def note(self) -> str:
        if self.comes_to is None:
            return f"{self.wording} cannot be added up yet"
        return f"{self.wording} comes to {self.comes_to:f}"


def _term_of(item: Item) -> Term | None:
    if isinstance(item, Cell) and item.row is not None and item.column is not None:
        return item.row, item.column
    return item.field if isinstance(item, Field) else None


def _is_empty(item: Item) -> bool:
    return item.reject in ("blank", NO_NUMBER) or is_a_dash(getattr(item, "words", None) or "")


def _value_in(line: Line) -> Decimal | None:
    """The value of its label, or else of the reader's guess."""
    item, withheld = line.item, line.marks.withheld
    if item.reject == "text" or _is_empty(item) or problem_of(item):
        return None
    return value_of(withheld.label if withheld else item.label or item.best or "")


def _value_as_a_part(line: Line) -> Decimal | None:
    return Decimal(0) if _is_empty(line.item) else _value_in(line)


def is_in_doubt(line: Line) -> bool:
    """Whether its value may still change. A total that only differs from its parts was read clearly."""
    return line.is_open and line.item.reject != SUM_DIFFERS


def _added_up(signs: Mapping[int, int], lines: PageLines) -> Decimal | None:
    """The sum of the parts in these places, each times its sign. None if one has no value."""
    result = Decimal(0)
    for place, sign in signs.items():
        value = _value_as_a_part(lines[place])
        if value is None:
            return None
        result += sign * value
    return result


def _worked_sum(
    total: int, parts: Parts, places: Mapping[Term | None, int], lines: PageLines
) -> WorkedSum | None:
    """Works out the sum whose total is in this place. None if the results lack one of its parts."""
    signs_by_term = dict.fromkeys(parts.plus, 1) | dict.fromkeys(parts.minus, -1)
    if any(term not in places for term in signs_by_term):
        return None
    signs = {places[term]: sign for term, sign in signs_by_term.items()}
    return WorkedSum(
        total, list(signs), parts.wording, comes_to=_added_up(signs, lines), stated=_value_in(lines[total])
    )


def sums_with(place: int, lines: PageLines) -> Iterator[WorkedSum]:
    """The sums in which this place is a part or the total."""
    term = _term_of(lines[place].item)
    table = getattr(
        lines[place].item, "table", None
    )  # A form's fields have none, and so all belong together.
    same_table = {at: line.item for at, line in lines.items() if getattr(line.item, "table", None) == table}
    places = {_term_of(item): at for at, item in same_table.items()}
    for total, item in same_table.items():
        for parts in getattr(item, "sums", ()):
            if total != place and term not in (*parts.plus, *parts.minus):
                continue
            worked = _worked_sum(total, parts, places, lines)
            if worked:
                yield worked


def breaks_a_sum(place: int, before: PageLines, after: PageLines) -> bool:
    """Whether an entry leaves a sum wrong that held before, or one that no other doubt could explain."""
    for old, new in zip(sums_with(place, before), sums_with(place, after), strict=True):
        has_other_doubts = any(is_in_doubt(after[term]) for term in new.terms if term != place)
        if new.differs and (old.holds or not has_other_doubts):
            return True
    return False


def has_a_note_on_its_sum(item: Item) -> bool:
    note = getattr(item, "note", None) or ""
    return any(parts.wording in note for parts in getattr(item, "sums", ()))


def _changes_to_total(total: Line, differing: WorkedSum | None) -> Keys:
    """Withholds a total's label if a sum differs from it, gives it back if none does, or renews its note."""
    item, withheld = total.item, total.marks.withheld
    if differing and item.label:
        return {
            "label": None,
            "reject": SUM_DIFFERS,
            "note": differing.note,
            "reviewed": False,
            "withheld": {"label": item.label, "reviewed": total.marks.reviewed},
        }
    if withheld and not differing:
        return {
            "label": withheld.label,
            "reject": None,
            "note": None,
            "reviewed": withheld.reviewed,
            "withheld": None,
        }
    if not (total.is_open and has_a_note_on_its_sum(item)):
        return {}
    # It was never accepted, so it waits for a person even when its parts have come to agree.
    return {"note": differing.note} if differing else {"note": None, "reject": "ambiguous"}


def totals_after(place: int, before: PageLines, after: PageLines) -> dict[int, Line]:
    """The totals that an entry in one of their parts changes.

    A total that now differs goes back in the queue. When its sums hold again, it gets its label back.
    """
    has_same_value = _value_as_a_part(before[place]) == _value_as_a_part(after[place])
    if has_same_value and not is_in_doubt(before[place]):
        return {}
    totals = {worked.total for worked in sums_with(place, after) if worked.total != place}
    changed = {}
    for total in sorted(totals):
        own_sums = [worked for worked in sums_with(total, after) if worked.total == total]
        differing = next((worked for worked in own_sums if worked.differs), None)
        changes = _changes_to_total(after[total], differing)
        if changes:
            changed[total] = after[total].changed(changes)
    return changed
