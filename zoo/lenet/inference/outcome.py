"""What the results of `classify` and `read` share."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from typing import Any, Self, TypeVar

from lenet.errors import ImageError

Row = list[Any]
Item = TypeVar("Item", bound="Outcome")


class Label(str):
    """In a row, an answer. A spreadsheet may take it as a number, unlike a name that looks like one."""


@dataclass(frozen=True)
class Outcome:
    source: str | None  # the path as given; None for an image in memory
    model: str
    label: str | None = None  # None when rejected or unreadable
    best: str | None = None  # the likeliest answer, even when rejected
    confidence: float | None = None
    margin: float | None = None
    reject: str | None = None
    error: str | None = None

    @property
    def needs_a_person(self) -> bool:
        return self.reject is not None

    def describe(self) -> str:
        """The outcome in words for people, which may change between releases."""
        if self.error:
            return f"unreadable: {self.error}"
        if self.label is not None:
            # Rounded down, so that it never claims certainty.
            return f"{self.label} (confidence {min(int((self.confidence or 0) * 1000), 999) / 10}%)"
        guess = f" (best guess {self.best})" if self.reject == "ambiguous" and self.best else ""
        return f"rejected: {self.reject}{guess}"

    @classmethod
    def rows(cls, items: Iterable[Self]) -> Iterator[Row]:
        """What `--csv` prints."""
        yield list(COLUMNS)
        yield from (item._row() for item in items)

    def _row(self) -> Row:
        cells = {column: getattr(self, column) for column in COLUMNS}
        return list((cells | {key: cells[key] and Label(cells[key]) for key in ("label", "best")}).values())

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return dict(json.loads(as_json(self)))


COLUMNS = tuple(field.name for field in fields(Outcome))


def changed(outcome: Item, **changes: Any) -> Item:
    """As `dataclasses.replace`, in a fraction of its time. A table's page copies thousands of items."""
    copy = object.__new__(type(outcome))
    vars(copy).update(vars(outcome), **changes)
    return copy


def as_json(outcome: Outcome) -> str:
    return json.dumps(outcome, default=vars)


def require_readable(outcome: Item) -> Item:
    if outcome.error:
        raise ImageError(f"{outcome.source}: {outcome.error}" if outcome.source else outcome.error)
    return outcome
