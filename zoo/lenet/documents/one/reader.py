"""The reader of the one number that a page is about."""

from typing import Any

from lenet.documents.one.cues import cues_of
from lenet.documents.one.locator import Sought, penalties_by, the_one, weights_for
from lenet.images.page import Page
from lenet.models.model import ModelName
from lenet.models.names import DEFAULT_READER
from lenet.reading.found import Found
from lenet.reading.orientation import read_upright
from lenet.reading.page_reader import expecting, unanswered
from lenet.reading.reader import Reader
from lenet.reading.result import Reading


def _kind_sought(options: dict[str, Any]) -> Sought:
    if options.get("pattern") is not None:
        return "pattern"
    return "zip" if options.get("grammar") == "zip" else "amount"


class OneReader(Reader):
    """A `Reader` that gives one item a page, such as a cheque's amount or an envelope's ZIP code."""

    def __init__(self, model: ModelName = DEFAULT_READER, **options: Any) -> None:
        super().__init__(model, **options)
        self._weights = weights_for(self._model)
        self._kind = _kind_sought(options)

    def _find(self, page: Page, empty: Reading) -> list[Found[Reading]]:
        page, lines = read_upright(
            page, lambda turned: (turned, self._pipeline(turned.grey, self._grammar)), lambda found: found[1]
        )
        if not lines:
            return [Found(unanswered(expecting(empty, self._grammar.facts), "blank"))]
        penalties = penalties_by(self._weights, cues_of(page.grey, lines), self._kind)
        line = the_one(lines, penalties)
        return [Found(self._judge(empty, line, page, self._grammar.facts), line)]
