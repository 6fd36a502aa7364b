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
from lenet.images.decoding import decode_page
from lenet.images.sources import Still
from lenet.inference.rejection import REASONS, Verdicts
from lenet.models.record import RUBBISH
from lenet.reading.decoding.grammars import UNSURE_POINT, settled
from lenet.reading.decoding.interpreting import NOTHING, Interpretation
from lenet.reading.decoding.transducer import Transducer, answer_to
from lenet.reading.pipeline import Pipeline
from lenet.reading.read_line import ReadLine

NO_ANSWER = -1
CONFIDENT = 2.2  # as a margin: odds of nine to one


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
    return max(lines, key=lambda line: line.width, default=None)


def best_of(lines: list[ReadLine]) -> Interpretation:
    """Its answer is the `best` of `read`, which a card's top-1 figures count."""
    found = line.interpretation if (line := longest(lines)) else NOTHING
    return Interpretation(found.answer, found.log_odds, found.misfit, [], [])


def interpretation_of(lines: list[ReadLine]) -> Interpretation:
    """Its answer is the label that `read --no-reject` gives."""
    found = best_of(lines)
    return replace(found, answer=None) if found.reject(None) else found


def truth_of(example: Example, grammar: Transducer, as_sums: bool) -> str | None:
    """What the grammar makes of the label, so that it may be given as written or as the plain number."""
    if example.label == RUBBISH:
        return None
    text = "".join(example.label.split()).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    truth = answer_to(text, grammar)
    if "." not in (truth or "") and re.fullmatch("[0-9]+[.,]0", text):  # A spreadsheet's 1500.0.
        truth = answer_to(text[:-2], grammar)
    if truth and (UNSURE_POINT in truth or (as_sums and re.fullmatch(r"\D*[1-9]\d{0,2}\.\d{3}\D*", text))):
        whole, fraction = re.findall(r"\d+", text)
        raise DataError(
            f"{example.place}: the mark in '{example.label}' may part thousands or be the decimal point; "
            f"write {whole}{fraction} or {whole}.{fraction[: 2 if as_sums else 3]}"
        )
    if truth is None:
        raise DataError(
            f"{example.place}: '{example.label}' does not fit the grammar; choose another, or call it "
            f"{RUBBISH} if it should be rejected"
        )
    return settled(truth)


def _without_zeros(number: str) -> str:
    return (number.rstrip("0").rstrip(".") if "." in number else number).lstrip("0")


def warn_of_lost_zeros(examples: list[Example], scored: ScoredLines) -> None:
    truths = [*scored.strings, None]
    suspects = [
        (example, found.answer)
        for example, found, truth, best in zip(examples, scored.found, scored.truth, scored.best, strict=True)
        if found.answer and best != truth and found.margin > CONFIDENT and (label := truths[truth])
        if len(found.answer) > len(label) and _without_zeros(found.answer) == _without_zeros(label)
    ]
    if suspects:
        example, answer = suspects[0]
        logging.getLogger("lenet").warning(
            f"{len(suspects):,} labels lack only leading zeros, or closing ones, that were clearly read: "
            f"{example.place} has '{example.label}' for {answer}. "
            "A spreadsheet drops them unless the column is text"
        )


def score_lines(
    data: Labelled, loader: Loader, pipeline: Pipeline, grammar: Transducer, as_sums: bool
) -> tuple[ScoredLines, list[Example]]:
    truths = {example.label: truth_of(example, grammar, as_sums) for example in data.examples}

    def read(image: Still) -> tuple[Interpretation, int]:
        lines = pipeline(decode_page(image).grey, grammar)
        return interpretation_of(lines), len(lines)

    loaded = list(loader.load(data, read))
    if crowded := sum(each.content[1] > 1 for each in loaded):
        logging.getLogger("lenet").warning(f"{crowded:,} images hold several lines; only the longest counts")
    examples, found = [each.example for each in loaded], [each.content[0] for each in loaded]
    scored = ScoredLines.of(data.title, [truths[each.label] for each in examples], found, as_sums)
    warn_of_lost_zeros(examples, scored)
    return scored, examples
