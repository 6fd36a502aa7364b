"""What the results of `classify` and `read` share."""

import json
from typing import Any

from lenet.errors import ImageError


class Outcome:
    source: str | None
    label: str | None
    best: str | None
    confidence: float | None
    reject: str | None
    error: str | None

    def describe(self) -> str:
        """The outcome in words for people, which may change between releases."""
        if self.error:
            return f"unreadable: {self.error}"
        if self.label is not None:
            # Rounded down, so that it never claims certainty.
            return f"{self.label} (confidence {min(int((self.confidence or 0) * 1000), 999) / 10}%)"
        guess = f" (best guess {self.best})" if self.reject == "ambiguous" and self.best else ""
        return f"rejected: {self.reject}{guess}"

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return dict(json.loads(as_json(self)))


def as_json(outcome: Outcome) -> str:
    return json.dumps(outcome, default=vars)


def require_readable(outcome: Outcome) -> None:
    if outcome.error:
        raise ImageError(f"{outcome.source}: {outcome.error}" if outcome.source else outcome.error)
