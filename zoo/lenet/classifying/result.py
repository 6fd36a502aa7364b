"""What `classify` says about one image."""

from dataclasses import dataclass

from lenet.inference.outcome import Outcome


@dataclass(frozen=True)
class Result(Outcome):
    """The fields are the keys of `lenet classify --json`."""

    source: str | None  # the path as given; None for an image in memory
    model: str
    label: str | None = None  # None when rejected or unreadable
    best: str | None = None  # the best real class, even when rejected
    confidence: float | None = None
    margin: float | None = None
    scores: dict[str, float] | None = None
    reject: str | None = None
    error: str | None = None
