"""Streams labelled images through the front end, and accounts for each one that it leaves out."""

import hashlib
import logging
import os
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from lenet.data.labelled import Example, Labelled, require_labels
from lenet.errors import DataError, ImageError
from lenet.evaluation.scoring import Scored, Scorer
from lenet.files import sha256
from lenet.inference.decoding import ImageSource, decode
from lenet.inference.runtime import Floats, FrontEndSession
from lenet.inference.streaming import map_batches
from lenet.record import ModelRecord

log = logging.getLogger("lenet")
LEFT_OUT = {
    "unreadable": "could not be read",
    "trained_on": "the model was trained on",
    "repeated": "repeat an earlier one",
}


class Framed(NamedTuple):
    example: Example
    sha256: str
    ink: Floats
    blank: bool


def image_of(example: Example) -> ImageSource:
    return example.source if example.pixels is None else example.pixels


def _hash_of(example: Example) -> str:
    if example.pixels is not None:
        return sha256(example.pixels.tobytes())
    with open(example.source, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass
class Reader:
    frontend: FrontEndSession
    trained_on: Collection[str] = ()
    # Copies of one image are one piece of evidence, so a guarantee must not count each.
    drop_repeats: bool = False
    left_out: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(LEFT_OUT, 0)))

    def _frame(self, example: Example) -> Framed | str:
        try:
            if (
                example.pixels is None
                and os.path.exists(example.source)
                and not os.path.isfile(example.source)
            ):
                raise ImageError("it is a folder, a pipe or a device")
            pixels = decode(image_of(example))
            return Framed(example, _hash_of(example), *self.frontend(pixels))
        except (ImageError, OSError) as error:
            return f"{example.source}{f' (line {example.line})' if example.line else ''}: {error}"

    def frame(self, data: Labelled) -> Iterator[Framed]:
        trained_on, seen, kept = set(self.trained_on), set(), 0
        outcomes = map_batches(lambda batch: [self._frame(example) for example in batch], data.examples)
        for framed in tqdm(
            outcomes, total=len(data.examples), unit="image", delay=1, disable=None, leave=False
        ):
            if isinstance(framed, str):
                log.error(framed)
                self.left_out["unreadable"] += 1
            elif framed.sha256 in trained_on:
                self.left_out["trained_on"] += 1
            elif framed.sha256 in seen:
                self.left_out["repeated"] += 1
            else:
                if self.drop_repeats:
                    seen.add(framed.sha256)
                kept += 1
                yield framed
        reasons = [f"{count:,} images that {LEFT_OUT[why]}" for why, count in self.left_out.items() if count]
        if not kept:
            raise DataError(f"no image is left to use after leaving out {' and '.join(reasons)}")
        for reason in reasons:
            log.warning(f"left out {reason}")


def truth_of(examples: list[Example], labels: tuple[str, ...]) -> np.typing.NDArray[np.int64]:
    columns = {label: column for column, label in enumerate(labels)}
    return np.array([columns.get(example.label, len(labels)) for example in examples], np.int64)


def score(
    data: Labelled, reader: Reader, scorer: Scorer, record: ModelRecord
) -> tuple[Scored, list[Example]]:
    """The scores and the examples that they belong to. No image stays in memory."""
    require_labels(data, record.labels, record.name)
    stream, examples, scores, blank = reader.frame(data), [], [], []
    while batch := list(islice(stream, 64)):
        examples += [framed.example for framed in batch]
        blank += [framed.blank for framed in batch]
        scores.append(scorer.network(np.stack([framed.ink for framed in batch])).copy())
    truth = truth_of(examples, record.labels)
    return Scored(data.title, scorer.labels, truth, np.concatenate(scores), np.array(blank)), examples
