"""The JSON lines that a command printed, with what a review has added to them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from lenet.classifying.result import Result
from lenet.documents.results import Boxed, Cell, Field, problem_of
from lenet.errors import DataError
from lenet.files import read_bounded
from lenet.inference.outcome import as_json
from lenet.inference.user_tables import text_of
from lenet.reading.result import Reading

Item = Result | Reading
Keys = dict[str, Any]
MAX_BYTES = 200_000_000
KINDS: dict[str, type[Item]] = {"field": Field, "table": Cell, "line": Reading}  # by the key that tells each


class Withheld(msgspec.Struct, frozen=True):
    """What a total was before a change of its parts put it back in the queue."""

    label: str
    reviewed: bool


class Marks(msgspec.Struct, frozen=True):
    """The keys that only a review writes. A line has them only where they say something."""

    reviewed: bool = False
    dismissed: bool = False
    typed_rows: list[list[str]] | None = None  # of a page on which no table was found
    withheld: Withheld | None = None


ANSWER_KEYS = ("label", "reject", "error", "note", "words", "entry")
ENTERED_KEYS = (*ANSWER_KEYS, *Marks.__struct_fields__)  # all that a review may change


class Line(NamedTuple):
    """One line of results."""

    keys: Keys  # with any that the user added
    item: Item
    marks: Marks

    @classmethod
    def of(cls, keys: Keys) -> "Line":
        kind = next((kind for key, kind in KINDS.items() if key in keys), Result)
        return cls(keys, msgspec.convert(keys, kind), msgspec.convert(keys, Marks))

    def changed(self, changes: Keys) -> "Line":
        """A copy with these values. An empty value adds no key, and takes a review's mark away."""
        keys = self.keys | changes
        for key, value in changes.items():
            is_a_mark = key in Marks.__struct_fields__
            if not value and (is_a_mark or key not in self.keys):
                del keys[key]
        return Line.of(keys)

    @property
    def entered(self) -> Keys:
        """Those of its keys that a review may change."""
        return {key: value for key, value in self.keys.items() if key in ENTERED_KEYS}

    def with_entered(self, entered: Keys) -> "Line":
        """A copy whose `entered` keys are these, by which an entry is undone."""
        keys = self.keys | {key: entered[key] for key in ENTERED_KEYS if key in entered}
        for key in self.entered.keys() - entered.keys():
            del keys[key]
        return Line.of(keys)

    @property
    def identity(self) -> str:
        """What the reader found here. No entry changes it."""
        cleared: Keys = {key: None for key in (*ANSWER_KEYS, "fingerprint") if hasattr(self.item, key)}
        return as_json(replace(self.item, **cleared))

    @property
    def is_open(self) -> bool:
        """Whether it still waits for a person."""
        if self.marks.reviewed or self.marks.dismissed:
            return False
        return self.item.needs_a_person or bool(problem_of(self.item)) or lacks_words(self.item)


def lacks_words(item: Item) -> bool:
    """Whether it is a cell of text whose words were not read, which a spreadsheet shows as `?`."""
    return isinstance(item, Boxed) and item.reject == "text" and not item.words


def lacks_a_table(item: Item) -> bool:
    """Whether it is all that `table` says of a page that has no table or could not be read."""
    return isinstance(item, Cell) and item.table is None and bool(problem_of(item))


def page_ranges(lines: Sequence[Line]) -> list[range]:
    """The places of each page's lines. `line` starts at 0 on every page, also if a file was read twice."""

    def starts_a_page(place: int) -> bool:
        item, before = lines[place].item, lines[place - 1].item
        if place == 0 or not (isinstance(item, Reading) and isinstance(before, Reading)):
            return True
        return item.line == 0 or (item.source, item.page) != (before.source, before.page)

    starts = filter(starts_a_page, range(len(lines)))
    return [range(start, end) for start, end in pairwise([*starts, len(lines)])]


def lines_at(places: Sequence[int], lines: Sequence[Line]) -> Mapping[int, Line]:
    return {place: lines[place] for place in places}


def load_lines(path: Path) -> list[Line]:
    """The lines of a file of results, which must all come from one command."""
    lines: list[Line] = []
    content = text_of(read_bounded(path, MAX_BYTES), path)
    for number, text in enumerate(content.split("\n"), 1):
        if not text.strip():
            continue
        try:
            line = Line.of(msgspec.convert(json.loads(text), Keys))
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise DataError(f"{path}, line {number}: this is not what --json prints ({error})") from error
        if lines and type(line.item) is not type(lines[0].item):
            raise DataError(f"{path}, line {number}: another command printed this; review each one's apart")
        lines.append(line)
    if not lines:
        raise DataError(f"{path} holds no results")
    return lines
