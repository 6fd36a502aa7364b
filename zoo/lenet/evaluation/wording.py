"""An evaluation in words and tables, for both the terminal and the report."""

from collections.abc import Sequence

from lenet.evaluation.loading import LEFT_OUT
from lenet.evaluation.metrics import Evaluation
from lenet.text import percent


def headlines(result: Evaluation) -> list[str]:
    lines = []
    if result.error is not None:
        low, high = map(percent, result.error_interval)
        lines.append(
            f"Accuracy of the best guess: {percent(1 - result.error)}, an error of {percent(result.error)} "
            f"({result.wrong:,} of {result.characters:,}; 95% interval {low} to {high})"
        )
    if result.margin is not None:
        wrong = (
            f"{result.wrong_accepted:,} wrong ({percent(result.wrong_accepted / max(result.accepted, 1))})"
        )
        lines.append(
            f"Accepted at margin {result.margin:g}: {percent(result.accepted / result.images)} "
            f"({result.accepted:,} of {result.images:,}), of them {wrong}"
        )
        lines.append(f"Rejected: {', '.join(f'{count:,} {why}' for why, count in result.rejected.items())}")
    return lines


def left_out(result: Evaluation) -> list[str]:
    return [
        f"Left out: {count:,} images that {LEFT_OUT[why]}" for why, count in result.left_out.items() if count
    ]


def comparison_table(results: Sequence[Evaluation], names: Sequence[str]) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = [("model", "wrong", "error", "95% interval", "accepted", "of them wrong")]
    for name, result in zip(names, results, strict=True):
        error = "-" if result.error is None else percent(result.error)
        interval = "-" if result.error is None else " to ".join(map(percent, result.error_interval))
        accepted = percent(result.accepted / result.images)
        rows.append((name, f"{result.wrong:,}", error, interval, accepted, f"{result.wrong_accepted:,}"))
    return rows


def class_comparison_table(results: Sequence[Evaluation], names: Sequence[str]) -> list[tuple[str, ...]]:
    """Each model's wrong answers for each label."""
    images = {row.label: row.images for result in results for row in result.per_class}
    wrong = [{row.label: f"{row.wrong:,}" for row in result.per_class} for result in results]
    return [("label", "images", *names)] + [
        (label, f"{count:,}", *(of_model.get(label, "-") for of_model in wrong))
        for label, count in images.items()
    ]


def class_table(result: Evaluation) -> Sequence[tuple[str, ...]]:
    return [("label", "images", "wrong", "error", "accepted", "of them wrong")] + [
        (
            row.label,
            f"{row.images:,}",
            f"{row.wrong:,}",
            percent(row.error),
            f"{row.accepted:,}",
            f"{row.wrong_accepted:,}",
        )
        for row in result.per_class
    ]


def trade_off_table(result: Evaluation) -> Sequence[tuple[str, ...]]:
    return [("margin", "accepted", "of them wrong", "error")] + [
        (f"{row.margin:g}", percent(row.coverage), f"{row.wrong_accepted:,}", percent(row.error))
        for row in result.trade_off
    ]
