"""Gives a trained network other labels."""

from typing import Any

import torch
from torch import nn

from lenet.models.record import ModelRecord
from lenet.nets.architectures import architectures
from lenet.nets.codes import random_codes


def relabel(
    trained: nn.Module, record: ModelRecord, classes: tuple[str, ...]
) -> tuple[nn.Module, dict[str, Any]]:
    """The network and its arguments. A class that it knew keeps its output unit."""
    if classes == record.classes:
        return trained, record.arguments
    arguments = record.arguments | {"classes": len(classes)}
    network, wider = (
        architectures()[record.architecture](**arguments | {"classes": len(classes) + more})
        for more in (0, 1)
    )
    state, learned = network.state_dict(), trained.state_dict()
    for name, of_wider in wider.state_dict().items():
        if of_wider.shape == state[name].shape:
            state[name] = learned[name]
            continue
        if name.endswith("centres"):  # The digits' codes must not pass to other labels, or be used twice.
            state[name] = random_codes(len(classes), seed=len(record.training_files) + 1).flatten(1)
        else:
            state[name] = torch.zeros_like(state[name]) + learned[name].mean(0)
        for row, label in enumerate(classes):
            if label in record.classes:
                state[name][row] = learned[name][record.classes.index(label)]
    network.load_state_dict(state)
    return network, arguments
