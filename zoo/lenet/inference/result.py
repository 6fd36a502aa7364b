"""What `classify` says about one image."""

from dataclasses import dataclass


def describe(
    label: str | None, best: str | None, confidence: float | None, reject: str | None, error: str | None
) -> str:
    if error:
        return f"unreadable: {error}"
    if label is not None:
        # Rounded down, so that it never claims certainty.
        return f"{label} (confidence {min(int((confidence or 0) * 1000), 999) / 10}%)"
    return f"rejected: {reject}" + (f" (best guess {best})" if reject == "ambiguous" and best else "")


@dataclass(frozen=True)
class Result:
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

    def describe(self) -> str:
        """The outcome in words for people, which may change between releases."""
        return describe(self.label, self.best, self.confidence, self.reject, self.error)
