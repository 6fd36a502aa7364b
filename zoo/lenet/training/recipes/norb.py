"""`lenet7`: the 1998 method on small NORB, for about 250,000 updates. No weights are shipped."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from lenet.data.norb import CLASSES, load_norb
from lenet.inference.runtime import NetworkSession
from lenet.models import credits
from lenet.models.record import Measurement, NetworkRecord, Notes, Training
from lenet.nets.counts import layer_table
from lenet.nets.lenet7 import LeNet7
from lenet.nets.to_onnx import network_to_onnx
from lenet.training.passes import Passes, fit_by_passes, in_fixed_order
from lenet.training.recipe import DEFAULT_SEED, package
from lenet.training.recipes import mnist_papers

INPUT_SHAPE = (2, 96, 96)
SCHEDULE = replace(mnist_papers.SCHEDULE, epochs=10)


def untrained_record(schedule: Passes = SCHEDULE, seed: int = DEFAULT_SEED) -> NetworkRecord:
    """The shipped config.json is this record's `to_json()`."""
    return NetworkRecord(
        name="lenet7",
        description="LeNet7, which tells five kinds of toy apart in NORB's stereo pairs.",
        architecture="lenet7",
        arguments={},
        layers=layer_table(LeNet7(), INPUT_SHAPE),
        labels=CLASSES,
        rubbish_class=False,
        input_shape=INPUT_SHAPE,
        dataset="norb",
        training=Training("lenet7", seed, dict(vars(schedule))),
        paper_error=0.07,
        notes=Notes(
            use="It is for history and for testing compilers and runtimes. Its input is both cameras' "
            "pictures, from 0 for black to 1 for white.",
            fidelity=(
                "The geometry is that of EBLearn's network, and has the published 90,857 parameters. It "
                "does not have the published 4.66 million connections.",
                "A reconstruction: the pixel levels, the loss and the rates, which are LeNet-5's. The "
                "paper's error is approximate.",
            ),
            failures=("It knows only NORB's toys on a plain background, and rejects nothing.",),
            credits=(credits.NORB,),
        ),
    )


class NorbRecipe:
    name = "lenet7"
    schedule = SCHEDULE

    def make(self, schedule: Passes, seed: int, workspace: Path) -> dict[str, bytes]:
        (pairs, classes), (test_pairs, test_classes) = load_norb("train"), load_norb("test")
        network = LeNet7()
        patterns = in_fixed_order(torch.from_numpy(pairs), torch.from_numpy(classes), seed)
        fit_by_passes(network, lambda number: patterns, schedule, seed, workspace / "training.pt")

        graph = network_to_onnx(network, INPUT_SHAPE)
        session = NetworkSession(graph.SerializeToString())
        best = np.array([session(pair[None]).argmax() for pair in test_pairs])
        error = Measurement("small NORB test set", "error", int((best != test_classes).sum()), len(best))
        record = replace(untrained_record(schedule, seed), test_error=error.fraction, results=(error,))
        return package(record, network, graph, pairs[:500], {})


RECIPES = (NorbRecipe(),)
