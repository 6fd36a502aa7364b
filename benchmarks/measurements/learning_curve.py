"""How the default reader's top-1 on real crops grows with the lines that its run has seen.

python -m benchmarks learning_curve [CHECKPOINT ...]

Each is a copy of a run's `strings.pt`, and adds one point to the curve. The shipped reader is its last point.
"""

import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from torch import nn

import lenet
from benchmarks.common import load, save
from benchmarks.measurements.number_sets import SETS, Truths, crops_of, figures_on
from lenet.models.folder import FRONTEND
from lenet.models.opening import open_reader
from lenet.models.saving import write_folder
from lenet.nets.counts import layer_table
from lenet.nets.readers import SweepWithContext
from lenet.nets.to_onnx import network_to_onnx
from lenet.recipes import numbers
from lenet.training.recipe import package

TITLES = ("cheques", "cells", "receipts", "lcd", "tallies", "parish")
MOST_CROPS = 400  # of each set
(RECIPE,) = numbers.RECIPES


def _restored(checkpoint: Path) -> tuple[nn.Module, int]:
    """The network, and about how many lines it has seen. An epoch shows twice as many as it composes."""
    weights, *_, history = torch.load(checkpoint, weights_only=True)["parts"]
    network = SweepWithContext(**RECIPE.arguments)
    with numbers.normalised(network):
        network.load_state_dict(weights)
    epochs = numbers.CENTRING_EPOCHS + len(history["rows"])
    return network.eval(), 2 * RECIPE.schedule.lines * epochs


def _write_reader(network: nn.Module, folder: Path) -> None:
    """A model folder with the shipped reader's front end and threshold."""
    shipped = open_reader(RECIPE.name)
    layers = layer_table(network, RECIPE.input_shape)
    record = replace(shipped.record, labels=RECIPE.labels, arguments=RECIPE.arguments, layers=layers)
    graph = network_to_onnx(network, RECIPE.input_shape)
    blank = np.zeros((1, *RECIPE.input_shape), np.float32)
    write_folder(folder, package(record, network, graph, blank, {FRONTEND: shipped.frontend}))


def _right_by_set(model: str | Path, sets: dict[str, Truths]) -> dict[str, int]:
    return {
        title: figures_on(lenet.Reader(model, **SETS[title][2]), crops)["right"]
        for title, crops in sets.items()
    }


def main(checkpoints: list[str]) -> None:
    sets = {title: crops_of(title)[:MOST_CROPS] for title in TITLES}
    right = {}
    with suppress(FileNotFoundError):
        right = load("learning_curve")["right"]
    right.pop("shipped", None)
    for checkpoint in checkpoints:
        network, lines = _restored(Path(checkpoint))
        with TemporaryDirectory() as scratch:
            _write_reader(network, Path(scratch, "reader"))
            right[str(lines)] = _right_by_set(Path(scratch, "reader"), sets)
    right["shipped"] = _right_by_set(RECIPE.name, sets)
    save("learning_curve", {"images": {title: len(crops) for title, crops in sets.items()}, "right": right})


if __name__ == "__main__":
    main(sys.argv[1:])
