"""Reads every line of a page, and reports the one that the locator picks."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from lenet.documents.one.cues import cues_of
from lenet.documents.one.locator import Sought, best_candidate, load_locator_weights, penalties_by
from lenet.images.page import Page
from lenet.images.printed.records import Edges
from lenet.models.model import ModelName
from lenet.models.names import DEFAULT_READER
from lenet.reading.found import AnyLine, Found, box_on_page
from lenet.reading.orientation import read_upright
from lenet.reading.page_reader import expecting, unanswered
from lenet.reading.pipeline import exact_numbers
from lenet.reading.printed.placing import Printed
from lenet.reading.read_line import ReadLine
from lenet.reading.reader import Reader
from lenet.reading.result import Reading


class _ReadPage(NamedTuple):
    page: Page
    lines: list[ReadLine]


def _kind_sought(options: dict[str, Any]) -> Sought:
    if options.get("pattern") is not None:
        return "pattern"
    return "zip" if options.get("grammar") == "zip" else "amount"


def _exact_if_known(line: AnyLine, exact: Mapping[Edges, AnyLine]) -> AnyLine:
    """Swaps a line that was read from pixels for the PDF's own number in its place, if there is one.

    `exact` holds the numbers of the PDF's text by their boxes.
    """
    if not exact:
        return line
    left, top, right, bottom = box_on_page(line)
    x, y = (left + right) / 2, (top + bottom) / 2
    for (left, top, right, bottom), known in exact.items():
        if left < x < right and top < y < bottom:
            return known
    return line


class OneReader(Reader):
    """A `Reader` that gives one item a page, such as a cheque's amount or an envelope's ZIP code."""

    def __init__(self, model: ModelName = DEFAULT_READER, **options: Any) -> None:
        super().__init__(model, **options)
        self._weights = load_locator_weights(self._model)
        self._kind = _kind_sought(options)

    def _find(self, page: Page, empty: Reading) -> list[Found[Reading]]:
        def read(turned: Page) -> _ReadPage:
            return _ReadPage(turned, self._pipeline(turned.grey, self._grammar))

        page, lines = read_upright(page, read, lambda read_page: read_page.lines)
        if not lines:
            return [Found(unanswered(expecting(empty, self._grammar.facts), "blank"))]
        penalties = penalties_by(self._weights, cues_of(page.grey, lines), self._kind)
        exact = {box_on_page(line): line for line in exact_numbers(Printed.on(page), self._grammar)}
        candidates = [_exact_if_known(line, exact) for line in lines]
        line = best_candidate(candidates, penalties)
        return [Found(self._judge(empty, line, page, self._grammar.facts), line)]
