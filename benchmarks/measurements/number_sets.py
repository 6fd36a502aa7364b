"""The measuring sets of whole numbers, and how a reader's items are scored on them."""

import csv
import shlex
import tarfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import lenet
from benchmarks.common import data_path
from lenet.data.tables import read_table
from lenet.files import cache_folder
from lenet.synthetic.lines.texts import FIRST_LABELS
from lenet.training.lines.held_out import mnist_strings

Truths = list[tuple[Any, str]]
WANTED_ERROR = 0.01
# Each set's place under LENET_DATA, its part, and the flags that it is read with.
SETS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "cheques": ("real-numbers/cheques.tar.gz", "test", {"ignore_marks": True}),
    "cells": ("real-numbers/cells.tar.gz", "test", {"grammar": "decimal"}),
    "receipts": ("real-numbers/receipts.tar.gz", "", {"grammar": "decimal"}),
    "lcd": ("real-numbers/lcd", "", {"grammar": "decimal"}),
    "tallies": ("real-numbers/tallies", "", {}),
    "parish": ("real-numbers/parish.tar.gz", "test", {}),
    "dida": ("real-numbers/dida.tar.gz", "test", {}),
    "first cheques": ("real-strings", "cheques", {"ignore_marks": True}),
    "photos": ("real-strings", "photos", {}),
    "MNIST strings": ("", "", {}),
}


class Hard(NamedTuple):
    path: Path
    options: dict[str, Any]
    right: list[str]
    must_be_read: bool


def crops_of(name: str, part: str | None = None) -> Truths:
    place, usual_part, _ = SETS[name]
    if not place:
        return [(sample.grey, str(sample.truth)) for sample in mnist_strings(FIRST_LABELS)]
    folder = data_path(place)
    if folder.is_file():
        if not (unpacked := cache_folder() / "measuring" / name / "labels.tsv").exists():
            with tarfile.open(folder) as archive:
                archive.extractall(unpacked.parent.parent, filter="data")
        folder = unpacked.parent
    rows = read_table(folder / "labels.tsv")
    return [
        (path, label) for path, label, _ in rows if Path(path).is_relative_to(folder / (part or usual_part))
    ]


def hard_numbers() -> list[Hard]:
    folder = data_path("hard-numbers")
    rows = csv.DictReader((folder / "index.tsv").read_text(encoding="utf-8").splitlines(), delimiter="\t")
    return [
        Hard(
            folder / row["file"],
            {flags[0].removeprefix("--"): flags[1]} if (flags := shlex.split(row["flags"])) else {},
            row["right"].split(),
            row["expected"] == "read",
        )
        for row in rows
    ]


def at_wanted_error(sureness: Sequence[float], right: Sequence[bool]) -> int:
    """How many the best threshold for this very set accepts. That is a ceiling, and no promise."""
    order = np.argsort(sureness)[::-1]
    ranked, wrong = np.asarray(sureness)[order], np.cumsum(~np.asarray(right)[order])
    counts, is_a_cut = np.arange(1, len(order) + 1), np.append(np.diff(ranked) < 0, True)
    return int(counts[(wrong <= WANTED_ERROR * counts) & is_a_cut & (ranked > 0)].max(initial=0))


def widest(items: list[lenet.Reading]) -> lenet.Reading:
    return max(items, key=lambda item: item.box[2] - item.box[0] if item.box else 0)


def figures_on(reader: lenet.Reader, truths: Truths) -> dict[str, int]:
    """The widest item stands for an image. Any accepted item that is not the label makes the image wrong."""
    pages = [(reader.read(image), truth) for image, truth in truths]
    main = [(widest(items), truth) for items, truth in pages]
    accepted = [({item.label for item in items} - {None}, truth) for items, truth in pages]
    right = [item.best == truth for item, truth in main]
    sureness = [(item.margin or 0) * (item.reject in (None, "ambiguous")) for item, _ in main]
    return {
        "right": sum(right),
        "accepted_right": sum(labels == {truth} for labels, truth in accepted),
        "accepted_wrong": sum(bool(labels - {truth}) for labels, truth in accepted),
        "at_wanted_error": at_wanted_error(sureness, right),
    }
