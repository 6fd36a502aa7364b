"""All that an entry would do: to its item, to its page's sums, and beside the other pages."""

from typing import Literal, NamedTuple

from lenet.documents.results import Field
from lenet.web.review.entries import Judge
from lenet.web.review.items import Line, lines_at
from lenet.web.review.naming import name_in, term_name, where
from lenet.web.review.pile import Pile
from lenet.web.review.sums import PageLines, WorkedSum, breaks_a_sum, is_in_doubt, sums_with, totals_after

MOST_PLACES_NAMED = 3


class Hint(NamedTuple):
    """A line that the page shows under the field."""

    text: str
    tone: Literal["name", "accepted", "rejected", "note"]


class Proposal(NamedTuple):
    changed: dict[int, Line]  # by place
    objections: list[str]  # which the person may overrule
    hints: list[Hint]


def _hint_on(worked: WorkedSum, place: int, lines: PageLines) -> Hint:
    total = "this total" if worked.total == place else term_name(lines[worked.total].item)
    text = worked.note
    if worked.holds:
        text += f", as {total} says"
    elif worked.differs:
        text += f", but {total} is {worked.stated:f}"
    doubts = [
        term_name(lines[term].item) for term in worked.terms if term != place and is_in_doubt(lines[term])
    ]
    if doubts and worked.comes_to is not None:
        more = " and more" if len(doubts) > MOST_PLACES_NAMED else ""
        text += f" (still to check: {'; '.join(doubts[:MOST_PLACES_NAMED])}{more})"
    if worked.differs:
        return Hint(text, "rejected")
    return Hint(text, "accepted" if worked.holds else "note")


def hints_for(pile: Pile, place: int, line: Line) -> list[Hint]:
    """What to tell of an item if it is this line: its name, the others with its number, and its sums."""
    name = name_in(line.item)
    hints = [Hint(name, "name")] if name else []
    for other in pile.others_with(line.item.label, place)[:MOST_PLACES_NAMED]:
        hints.append(Hint(f"{line.item.label} is also in {where(pile.originals[other])}", "rejected"))
    lines = {**lines_at(pile.page_of(place), pile.lines), place: line}
    return hints + [_hint_on(worked, place, lines) for worked in sums_with(place, lines)]


def proposal_for(pile: Pile, judge: Judge, place: int, text: str | None) -> Proposal:
    """What typing this text would do. None says that the item is no number."""
    changes, objection = judge.verdict(pile.lines[place], text)
    line = pile.lines[place].changed(changes)
    before = lines_at(pile.page_of(place), pile.lines)
    after = {**before, place: line}

    objections = [objection] if objection else []
    if isinstance(line.item, Field) and not line.item.field and line.item.label:
        objections.append(
            "This lies in no field, so the spreadsheets will lack it. Click its field to type it there."
        )
    if pile.others_with(line.item.label, place):
        objections.append("This number stands elsewhere too.")
    if breaks_a_sum(place, before, after):
        objections.append("The sum does not hold with this.")
    # The totals come first: a journal that is cut short must not hold a part without its rejected total.
    changed = totals_after(place, before, after) | {place: line}
    return Proposal(changed, objections, hints_for(pile, place, line))
