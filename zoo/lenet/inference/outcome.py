"""What the results of `classify` and `read` share."""


def describe(
    label: str | None, best: str | None, confidence: float | None, reject: str | None, error: str | None
) -> str:
    if error:
        return f"unreadable: {error}"
    if label is not None:
        # Rounded down, so that it never claims certainty.
        return f"{label} (confidence {min(int((confidence or 0) * 1000), 999) / 10}%)"
    return f"rejected: {reject}" + (f" (best guess {best})" if reject == "ambiguous" and best else "")
