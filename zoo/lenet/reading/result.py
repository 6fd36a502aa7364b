"""What `read` says about one line of writing."""

from dataclasses import dataclass

from lenet.inference.outcome import Outcome
from lenet.reading.boxes import Box


@dataclass(frozen=True)
class Character:
    label: str
    box: Box
    confidence: float


@dataclass(frozen=True)
class Reading(Outcome):
    """The fields are the keys of `lenet read --json`. A box is left, top, right and bottom."""

    source: str | None  # the path as given; None for an image in memory
    model: str
    label: str | None = None  # None when rejected or unreadable
    best: str | None = None  # the best string that fits the grammar, even when rejected
    confidence: float | None = None
    margin: float | None = None
    reject: str | None = None
    error: str | None = None
    line: int = 0
    box: Box | None = None
    characters: tuple[Character, ...] = ()  # of `best`
