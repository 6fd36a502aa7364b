"""The reader of every number on a page."""

from typing import NamedTuple, Unpack

from lenet.images.documents import PageChoice
from lenet.images.page import Page
from lenet.models.model import ModelName
from lenet.models.names import DEFAULT_READER
from lenet.reading.expected import Expected, grammar_for
from lenet.reading.found import AnyLine, Found, Item
from lenet.reading.orientation import read_upright
from lenet.reading.page_reader import PageReader, expecting, unanswered
from lenet.reading.result import Reading
from lenet.reading.sideways import Upright, sideways_numbers


class _ReadPage(NamedTuple):
    page: Page  # turned as it was read
    lines: list[AnyLine]


class GrammarReader(PageReader[Item]):
    """A reader with one grammar for everything on its pages."""

    default_grammar = "digits"

    def __init__(
        self,
        model: ModelName = DEFAULT_READER,
        *,
        max_error: float | None = None,
        margin: float | None = None,
        reject: bool = True,
        threads: int | None = None,
        pages: PageChoice = None,
        **expected: Unpack[Expected],
    ) -> None:
        super().__init__(model, max_error, margin, reject, threads, pages)
        self._grammar = grammar_for(expected, self._model.record.labels, self.default_grammar)

    def _unreadable(self, failed: Item) -> list[Item]:
        return [expecting(failed, self._grammar.facts)]


class Reader(GrammarReader[Reading]):
    """A loaded reader, its grammar and its reject rule. Reusable, thread-safe and picklable.

    `grammar` is "digits", which is the default, "zip", "amount" or "decimal". A regular expression in
    `pattern` takes its place. `range`, `decimals`, `one_of` and `check_digit` are what is known about the
    numbers. `pages` picks some of a PDF or TIFF, from 1: "1-3,7", or a list. The other arguments are
    those of `Classifier`.
    """

    item = Reading

    def _find(self, page: Page, empty: Reading) -> list[Found[Reading]]:
        grammar, facts = self._grammar, self._grammar.facts

        def read(turned: Page) -> _ReadPage:
            return _ReadPage(turned, self._pipeline.numbers_on(turned, grammar))

        page, lines = read_upright(page, read, lines_of=lambda found: found.lines)
        upright = [Upright.of(line) for line in lines]
        sideways, fragments = sideways_numbers(page, upright, self._pipeline, grammar)
        kept = [line for line, writing in zip(lines, upright, strict=True) if writing not in fragments]
        found = [Found(self._judge(empty, line, page, facts), line) for line in kept]
        for turned, line in sideways:
            item = self._judge(empty, line, turned, facts)
            found.append(Found(expecting(item, facts, reject="outside", note=None), line))
        return found or [Found(unanswered(expecting(empty, facts), "blank"))]
