"""The tables and card figures of the readers, for report.py."""

from collections.abc import Iterator
from typing import Any

import lenet
from benchmarks.common import load
from lenet.models.card import table
from lenet.models.names import ALIASES, DEFAULT_READER
from lenet.models.record import Measurement, Record
from lenet.text import percent
from lenet.training.lines.held_out import MNIST_STRINGS

DEFAULT, PEER = ALIASES[DEFAULT_READER], "PP-OCRv6 small"
ON_CARDS = {
    "cheques": "real cheque amounts, marks ignored (a development set)",
    "lcd": "real electricity meters (a development set)",
}


def require_unchanged(name: str, figures: dict[str, Any], benchmark: str) -> None:
    if figures["sha256"] != lenet.model_info(name).sha256:
        raise SystemExit(f"{name} has changed since it was measured; run `python -m benchmarks {benchmark}`")


def measured_on_real_strings(record: Record) -> Iterator[Measurement]:
    results = load("readers")
    if (figures := results["models"].get(record.name)) is None:
        return
    require_unchanged(record.name, figures, "readers")
    strings = results["images"]["MNIST strings"]
    yield Measurement(MNIST_STRINGS, "error", strings - figures["MNIST strings"]["right"], strings)
    for name, title in ON_CARDS.items():
        each, total = figures[name], results["images"][name]
        accepted = each["accepted_right"] + each["accepted_wrong"]
        yield Measurement(title, "top-1", each["right"], total)
        yield Measurement(title, "accepted", accepted, total)
        yield Measurement(title, "wrong among accepted", each["accepted_wrong"], accepted)


def _top_1(figures: dict[str, int], total: int) -> str:
    return f"{figures['right'] / total:.1%} ({figures['at_wanted_error'] / total:.0%})"


def accepted_shares(figures: dict[str, int], total: int) -> str:
    return f"{figures['accepted_right'] / total:.1%}, {figures['accepted_wrong'] / total:.1%}"


def _hard(figures: dict[str, int]) -> tuple[str, str]:
    return f"{figures['accepted_wrong']} of {figures['images']}", f"{figures['read']} of {figures['to_read']}"


def _tuning(results: dict[str, Any]) -> str:
    """Each fine-tuned reader's figures, with its gains on the shipped reader in percentage points."""
    tuning = load("readers_finetuning")
    require_unchanged(DEFAULT, tuning, "readers_finetuning")
    images, shipped = results["images"], results["models"][DEFAULT]

    def gain(case: dict[str, Any], name: str, figure: str) -> str:
        return f"{100 * (case[name][figure] - shipped[name][figure]) / images[name]:+.1f}"

    def row(case: dict[str, Any]) -> tuple[str, ...]:
        name = case["set"]
        return (
            f"{name}: {case['crops']}{'' if case['labelled'] else ', unlabelled'}",
            f"{case['seconds']} s",
            _top_1(case[name], images[name]),
            accepted_shares(case[name], images[name]),
            f"{gain(case, name, 'right')}, {gain(case, name, 'accepted_right')}",
            gain(case, "lcd", "right"),
            _hard(case["hard"])[0],
        )

    cases = sorted(tuning["cases"], key=lambda case: (case["set"], not case["labelled"], case["crops"]))
    header = (
        "Crops",
        "Time",
        "Top-1 (at 1% error)",
        "Accepted: right, wrong",
        "Points gained: top-1, accepted",
        "Points gained on meters",
        "Hard numbers accepted wrong",
    )
    return f"{table(header, map(row, cases))}\n\nOn {tuning['machine']}, one thread a run."


def _learning_curve() -> str:
    curve = load("learning_curve")
    images = curve["images"]
    rows = []
    for point, right in curve["right"].items():
        lines_seen = f"{int(point):,}" if point.isdigit() else point
        rows.append((lines_seen, *(f"{right[title] / total:.1%}" for title, total in images.items())))
    return table(("Lines seen", *images), rows)


def reading_tables() -> dict[str, str]:
    results, speed = load("readers"), load("readers_speed")
    images, seconds = results["images"], speed["cheque_seconds"]
    everyone = results["models"] | results["peers"]
    return {
        "readers": table(
            ("Set", "Images", *everyone),
            (
                (title, f"{total:,}", *(_top_1(each[title], total) for each in everyone.values()))
                for title, total in images.items()
            ),
        ),
        "readers-rejecting": table(
            ("Set", *results["models"]),
            (
                (title, *(accepted_shares(each[title], total) for each in results["models"].values()))
                for title, total in images.items()
            ),
        ),
        "readers-hard": table(
            ("Model", "Accepted wrong", "Read where they must be"),
            ((name, *_hard(each["hard"])) for name, each in results["models"].items()),
        ),
        "readers-speed": table(
            ("Model", "ONNX size", "Time a cheque", "Against PP-OCRv6"),
            (
                (
                    name,
                    f"{each['bytes'] / 1e6:.2f} MB",
                    f"{seconds[name] * 1000:.1f} ms",
                    f"{seconds[name] / seconds[PEER]:.2f}",
                )
                for name, each in everyone.items()
            ),
        ),
        "readers-finetuning": _tuning(results),
        "learning-curve": _learning_curve(),
        "readers-stages": table(
            ("Model", "Error after the characters", "After the strings"),
            (
                (name, *(percent(each.fraction) for each in lenet.model_info(name).results[1::-1]))
                for name in results["models"]
                if name.endswith(".strings")
            ),
        ),
    }
