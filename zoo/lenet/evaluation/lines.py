"""A reader's answers on labelled images of numbers."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from lenet.data.labelled import Example, Labelled
from lenet.errors import DataError
from lenet.evaluation.loading import Loader
from lenet.evaluation.scoring import Judged
from lenet.images.decoding import ImageSource, decode_page
from lenet.inference.rejection import REASONS, Verdicts
from lenet.models.record import RUBBISH
from lenet.reading.decoding.grammars import answer_to
from lenet.reading.decoding.graphs import Transducer
from lenet.reading.decoding.interpreting import NOTHING, Interpretation
from lenet.reading.pipeline import Pipeline
from lenet.reading.read_line import ReadLine

NO_ANSWER = -1


@dataclass(frozen=True)
class ScoredLines(Judged):
    """Each string that is a label or an answer counts as a class."""

    strings: list[str]
    best: np.typing.NDArray[np.intp]
    found: Sequence[Interpretation]

    reasons = (*REASONS, "no-match")

    @classmethod
    def of(
        cls, data: str, truths: Sequence[str | None], found: Sequence[Interpretation], as_sums: bool = False
    ) -> "ScoredLines":
        """A truth of None is rubbish. With `as_sums`, 12.5 and 12.50 are the same."""
        strings: list[str] = []
        numbers: dict[object, int] = {}

        def number_of(string: str) -> int:
            if (key := Decimal(string) if as_sums else string) not in numbers:
                numbers[key] = len(strings)
                strings.append(string)
            return numbers[key]

        known = np.array([NO_ANSWER if each is None else number_of(each) for each in truths])
        best = np.array([NO_ANSWER if each.answer is None else number_of(each.answer) for each in found])
        return cls(
            data, len(strings), np.where(known == NO_ANSWER, len(strings), known), strings, best, found
        )

    def judge(self, temperature: float = 1, least_margin: float | None = 0) -> Verdicts:
        return Verdicts(
            self.best,
            np.array([each.confidence(temperature) for each in self.found]),
            np.array([each.margin for each in self.found]),
            np.array([self.reasons.index(each.reject(least_margin)) for each in self.found]),
        )


def longest(lines: list[ReadLine]) -> ReadLine | None:
    """An image has one label, so one of its lines stands for it."""
    return max(lines, key=lambda line: line.strip.line.xs[-1] - line.strip.line.xs[0], default=None)


def interpretation_of(lines: list[ReadLine]) -> Interpretation:
    line = longest(lines)
    return NOTHING if line is None else replace(line.interpretation, glyphs=[], seen=[])


def _truth(example: Example, grammar: Transducer) -> str | None:
    """What the grammar makes of the label, so that it may be given as written or as the plain number."""
    if example.label == RUBBISH:
        return None
    text = "".join(example.label.split()).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    truth = answer_to(text, grammar)
    if "." not in (truth or "") and re.fullmatch("[0-9]+[.,]0", text):  # A spreadsheet's 1500.0.
        truth = answer_to(text[:-2], grammar)
    if truth is None:
        raise DataError(
            f"{example.place}: '{example.label}' does not fit the grammar; choose another, or call it "
            f"{RUBBISH} if it should be rejected"
        )
    return truth


def score_lines(
    data: Labelled, loader: Loader, pipeline: Pipeline, grammar: Transducer, as_sums: bool
) -> tuple[ScoredLines, list[Example]]:
    truths = {example.label: _truth(example, grammar) for example in data.examples}

    def read(image: ImageSource) -> tuple[Interpretation, int]:
        lines = pipeline(decode_page(image).grey, grammar)
        return interpretation_of(lines), len(lines)

    loaded = list(loader.load(data, read))
    if crowded := sum(each.content[1] > 1 for each in loaded):
        logging.getLogger("lenet").warning(f"{crowded:,} images hold several lines; only the longest counts")
    examples, found = [each.example for each in loaded], [each.content[0] for each in loaded]
    return ScoredLines.of(data.title, [truths[each.label] for each in examples], found, as_sums), examples
