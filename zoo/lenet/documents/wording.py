"""Says in plain words why an item was rejected, and counts how many items are left to check."""

from collections import Counter
from dataclasses import dataclass, field

from lenet.documents.results import NO_NUMBER, problem_of
from lenet.inference.outcome import Outcome

REASONS = {
    "blank": "Nothing seems to be written here",
    "text": "These seem to be words, a dash or a date",
    "ambiguous": "The reader is not sure",
    "not-a-character": "Something here is no digit, or is struck out or cut off",
    "no-match": "This is not the kind of number that was asked for",
    "with-text": "A word stands beside the number",
    "outside": "This writing lies outside its cell or box, or partly so",
    "sum-differs": "This total does not match its parts",
    "no-table": "No table was found on this page",
    "not-this-form": "This does not match the template",
    NO_NUMBER: "A person said that this is no number",
}


def reason_for(item: Outcome) -> str:
    """The item's verdict as a sentence, without its full stop."""
    if item.error:
        return f"Unreadable: {item.error}"
    if not item.reject:
        return "Accepted"
    note = getattr(item, "note", None)
    return REASONS.get(item.reject, item.reject) + (f": {note}" if note else "")


def _starts_a_problem(item: Outcome) -> bool:
    """Whether it is the first item of a page or a table that gave nothing."""
    is_first_cell = getattr(item, "row", None) == 0 and getattr(item, "column", None) == 0
    return bool(problem_of(item)) and (is_first_cell or not getattr(item, "line", 0))


@dataclass
class Tally:
    """The counts in a workbook's summary: items accepted, items to check, and pages not read."""

    accepted: int = 0
    to_check: Counter[str] = field(default_factory=Counter)  # by reason
    unread: int = 0  # pages, or tables that do not fit their template

    def add(self, item: Outcome) -> None:
        if problem_of(item):
            if _starts_a_problem(item):
                self.unread += 1
        elif item.label:
            self.accepted += 1
        elif item.needs_a_person and item.reject != "blank":
            self.to_check[item.reject or ""] += 1

    def rows(self) -> list[tuple[str, int]]:
        return [("accepted", self.accepted), ("to check", self.to_check.total()), ("not read", self.unread)]
