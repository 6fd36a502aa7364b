"""Matches the results that a command names to the pages that a review's folder already holds."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lenet.documents.results import problem_of
from lenet.errors import DataError, UsageError
from lenet.web.review.items import Line, load_lines, page_ranges

Page = list[Line]


class Merged(NamedTuple):
    originals: list[Line]  # as they were read
    lines: list[Line]  # the same, with the entries so far


def _pages_in(lines: list[Line]) -> list[Page]:
    return [lines[places.start : places.stop] for places in page_ranges(lines)]


def _identity_of(page: Page) -> tuple[str, ...]:
    return tuple(line.identity for line in page)


def _lines_of_new_pages(lines: list[Line], earlier_lines: list[Line]) -> list[Line]:
    """The lines without the pages that the earlier ones hold too. Each earlier page cancels one copy."""
    earlier_copies = Counter(map(_identity_of, _pages_in(earlier_lines)))
    new: list[Line] = []
    for page in _pages_in(lines):
        identity = _identity_of(page)
        if earlier_copies[identity]:
            earlier_copies[identity] -= 1
        else:
            new += page
    return new


def load_results(paths: Sequence[Path]) -> list[Line]:
    """The lines of several files of results. A page that an earlier file holds too is taken once."""
    first, *others = paths
    lines = load_lines(first)
    for path in others:
        more = load_lines(path)
        if type(more[0].item) is not type(lines[0].item):
            raise DataError(f"{path} was printed by another command than {first}; review each one's apart")
        lines += _lines_of_new_pages(more, lines)
    return lines


def _gave_nothing(page: Page) -> bool:
    return all(problem_of(line.item) and not line.marks.reviewed for line in page)


def merged(given: list[Line], recorded: list[Line], folder: Path) -> Merged:
    """The recorded pages in their places, and then the given ones that are new.

    Every recorded page must be given again, or next week's pile would join this week's unasked. Only a page
    that gave nothing may be missing, since its rescan may have replaced its file.
    """
    if recorded and type(recorded[0].item) is not type(given[0].item):
        raise UsageError(f"{folder} holds the review of other results; name a new folder")
    unmatched = dict(enumerate(_pages_in(given)))
    numbers_by_identity: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
    for number, page in unmatched.items():
        numbers_by_identity[_identity_of(page)].append(number)

    originals: list[Line] = []
    for page in _pages_in(recorded):
        numbers = numbers_by_identity[_identity_of(page)]
        if numbers:
            originals += unmatched.pop(numbers.popleft())
        elif _gave_nothing(page):
            originals += [line.changed({"dismissed": False}) for line in page]
        else:
            raise UsageError(
                f"{folder} holds the review of other results, such as those of {page[0].item.source}, or was "
                "edited; name a new folder, or to add to this one, give its earlier results too"
            )
    new = [line for page in unmatched.values() for line in page]
    return Merged(originals + new, recorded + new)
