"""What `classify` says about one image."""

from dataclasses import dataclass

from lenet.inference.outcome import Outcome


@dataclass(frozen=True)
class Result(Outcome):
    """The fields are the keys of `lenet classify --json`."""

    scores: dict[str, float] | None = None
