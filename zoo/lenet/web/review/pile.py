"""A review's items in memory: their pages, and the order in which a person gets them.

An item is named by its place, which is the number of its line in results.jsonl, from 0.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from itertools import groupby
from typing import NamedTuple

from lenet.documents.results import Boxed, Cell, Field, problem_of
from lenet.web.review.items import Item, Line, lacks_words, page_ranges


class Rank(NamedTuple):
    """What the queue of rejected items is sorted by, the weightiest first."""

    comes_last: bool
    order: float  # the page's number, or the confidence
    is_total: bool
    place: int


def _roster_column_of(item: Item) -> Hashable | None:
    """The item's field or column if its numbers come from a roster file, and so should not repeat.

    A list in a template is no roster: it holds values such as marks, which may well repeat.
    """
    if not isinstance(item, Field | Cell):
        return None
    roster = (item.expects or {}).get("one_of")
    if not isinstance(roster, str):
        return None
    return item.field if isinstance(item, Field) else item.column


class Pile:
    def __init__(self, originals: list[Line], lines: list[Line]) -> None:
        self.originals = [line.item for line in originals]  # as they were read
        self.lines = lines  # with the entries so far
        self.pages = page_ranges(originals)
        self._page_numbers = [number for number, page in enumerate(self.pages) for _ in page]
        # An item stays in the queue once it has been there, so that a person can go back to it.
        self._queued = {place for place, line in enumerate(lines) if line.is_open or originals[place].is_open}
        self._roster_columns: dict[Hashable, list[int]] = defaultdict(list)
        for place, item in enumerate(self.originals):
            column = _roster_column_of(item)
            if column is not None:
                self._roster_columns[column].append(place)

    def change(self, changed: Mapping[int, Line]) -> None:
        for place, line in changed.items():
            self.lines[place] = line
            if line.is_open:
                self._queued.add(place)

    def page_number_of(self, place: int) -> int:
        return self._page_numbers[place]

    def page_of(self, place: int) -> range:
        return self.pages[self._page_numbers[place]]

    def unread_parts(self, page: range) -> list[list[int]]:
        """The places of what gave nothing on a page: all of it, or each table that misfits its template."""
        unread = [place for place in page if problem_of(self.originals[place])]
        tables = groupby(unread, lambda place: getattr(self.originals[place], "table", None))
        return [list(places) for _, places in tables]

    def dismissed_with(self, place: int) -> list[int]:
        """The places that are dismissed together: the unread part that holds this one, or else its page."""
        page = self.page_of(place)
        return next((part for part in self.unread_parts(page) if place in part), list(page))

    def is_begun(self, places: list[int]) -> bool:
        """Whether a person has made an entry in any of these places."""
        return any(self.lines[place].marks.reviewed for place in places)

    def queued_on(self, page: range) -> list[int]:
        """A page's share of the rejected items, in their order.

        An unread part counts as one item until a person begins to type it, so that one key skips it.
        """
        places = self._queued.intersection(page)
        for part in self.unread_parts(page):
            if not self.is_begun(part):
                places.difference_update(part[1:])
        return sorted(places, key=self._rank_in_queue)

    def open_on(self, page: range) -> list[int]:
        return [place for place in self.queued_on(page) if self.lines[place].is_open]

    def rejected_queue(self) -> list[int]:
        places = [place for page in self.pages for place in self.queued_on(page)]
        return sorted(places, key=self._rank_in_queue)

    def _rank_in_queue(self, place: int) -> Rank:
        """Sorts tables and forms by page, with totals after their parts, and other items by confidence."""
        item = self.originals[place]
        if isinstance(item, Boxed):
            is_total = bool(item.sums) and not problem_of(item)
            page = self._page_numbers[place]
            return Rank(comes_last=lacks_words(item), order=page, is_total=is_total, place=place)
        return Rank(
            comes_last=bool(problem_of(item)), order=item.confidence or 0, is_total=False, place=place
        )

    def accepted_queue(self) -> list[int]:
        """The places that were never rejected: numbers, the least sure first, then words and empty cells."""
        places = [
            place
            for place, line in enumerate(self.lines)
            if place not in self._queued and not line.marks.dismissed
        ]

        def rank_of(place: int) -> tuple[bool, float]:
            item = self.originals[place]
            return item.label is None, item.confidence or 0

        return sorted(places, key=rank_of)

    def others_with(self, label: str | None, place: int) -> list[int]:
        """The other places that have this number of the roster, in the same field or column."""
        fellows = self._roster_columns.get(_roster_column_of(self.originals[place]), [])
        return [other for other in fellows if other != place and label and self._label_at(other) == label]

    def repeated_places(self) -> set[int]:
        """The places whose number of the roster stands in another place too."""
        repeated: set[int] = set()
        for fellows in self._roster_columns.values():
            by_label: dict[str | None, list[int]] = defaultdict(list)
            for place in fellows:
                by_label[self._label_at(place)].append(place)
            for label, places in by_label.items():
                if label and len(places) > 1:
                    repeated.update(places)
        return repeated

    def _label_at(self, place: int) -> str | None:
        line = self.lines[place]
        return None if line.marks.dismissed else line.item.label
