"""The tables and card figures of the models for single characters, for report.py."""

from collections.abc import Iterator

import lenet
from benchmarks.common import load
from benchmarks.tools.report_reading import require_unchanged
from lenet.models.card import table
from lenet.models.names import ALIASES, DEFAULT_MODEL, TINY_MODEL
from lenet.models.record import Measurement, Record
from lenet.text import percent

REAL, OTHERS = "real-digits (a development set)", "non-digits (a development set)"
MEASURES = {
    "real_right": (REAL, "top-1"),
    "photos_right": ("its cs114 part, mostly phone photos of ruled paper", "top-1"),
    "real_accepted": (REAL, "accepted"),
    "real_accepted_wrong": (REAL, "wrong among accepted"),
    "non_digits_rejected": (OTHERS, "rejected"),
    "pairs_accepted": ("two digits, or a minus and a digit (a development set)", "accepted as one digit"),
    "cells_right": ("digits of sudoku photos cut as an even grid (a development set)", "accepted and right"),
    "cells_wrong": ("all cells of those photos", "accepted and wrong"),
    "mnist_light_wrong": ("MNIST test set as PNG files, light on dark", "error"),
    "mnist_dark_wrong": ("MNIST test set as PNG files, dark on light", "error"),
}


def _rate(figure: list[int], digits: int = 1) -> str:
    return f"{figure[0] / figure[1]:.{digits}%}"


def measured_on_real_images(record: Record) -> Iterator[Measurement]:
    figures = load("accuracy")["models"].get(record.name)
    if figures is None:
        return
    require_unchanged(record.name, figures, "accuracy")
    for key, (data, metric) in MEASURES.items():
        yield Measurement(data, metric, *figures[key])


def character_tables() -> dict[str, str]:
    accuracy = load("accuracy")
    ours = accuracy["models"]
    short_names = {ALIASES[alias]: f" ({alias})" for alias in (DEFAULT_MODEL, TINY_MODEL)}
    everyone = ours | accuracy["peers"]
    return {
        "real-images": table(
            ("Model", "ONNX size", "Real images, top-1", "Their phone photos"),
            (
                (
                    name + short_names.get(name, ""),
                    f"{each['bytes'] / 1e6:.2f} MB",
                    _rate(each["real_right"]),
                    _rate(each["photos_right"]),
                )
                for name, each in everyone.items()
            ),
        ),
        "rejection": table(
            ("Model", "Real digits accepted", "Wrong among those", "Non-digits rejected"),
            (
                (
                    name,
                    _rate(each["real_accepted"]),
                    "{} ({:,} of {:,})".format(
                        _rate(each["real_accepted_wrong"], 2), *each["real_accepted_wrong"]
                    ),
                    _rate(each["non_digits_rejected"]),
                )
                for name, each in ours.items()
            ),
        ),
        "hard-kinds": table(
            (
                "Model",
                "Pairs accepted as one digit",
                "Sudoku digits accepted and right",
                "Cells accepted and wrong",
            ),
            (
                (
                    name,
                    "{} of {}".format(*each["pairs_accepted"]),
                    _rate(each["cells_right"]),
                    "{} of {:,}".format(*each["cells_wrong"]),
                )
                for name, each in ours.items()
            ),
        ),
        "mnist": table(
            ("Model", "The network alone", "PNG files, light on dark", "PNG files, dark on light"),
            (
                (
                    name,
                    percent(record.test_error or 0)
                    if (record := lenet.model_info(name)).dataset == "mnist"
                    else "-",
                    _rate(each["mnist_light_wrong"], 2),
                    _rate(each["mnist_dark_wrong"], 2),
                )
                for name, each in ours.items()
            ),
        ),
        "sources": table(
            ("Source", "Files", *everyone),
            (
                (
                    source,
                    files,
                    *(
                        each["by_source"][source][1] - each["by_source"][source][0]
                        for each in everyone.values()
                    ),
                )
                for source, (_, files) in ours[ALIASES[DEFAULT_MODEL]]["by_source"].items()
            ),
        ),
    }
