"""LeNet-4 with its last layer replaced by nearest neighbours or by local learning, on F5's 120 states.

The 1998 paper gives no settings for either. Ours were fixed beforehand.

python -m benchmarks last_layer
"""

from typing import Literal

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

import lenet
from benchmarks.claims.rejection import rejected_share, scored_by
from benchmarks.common import save
from lenet.data.mnist import load_mnist_ink
from lenet.evaluation.scoring import Scored
from lenet.nets.layers import squash
from lenet.nets.lenet4 import LeNet4

NEIGHBOURS, LOCAL_PATTERNS, WEIGHT_DECAY = 3, 200, 10.0
PAPER = {"as trained": 0.018, "nearest neighbours": 0.016, "local learning": 0.014}


@torch.no_grad()
def states_of(split: Literal["train", "test"]) -> tuple[Tensor, Tensor]:
    network = lenet.load_torch("lenet4.mnist")
    assert isinstance(network, LeNet4)
    ink, digits = map(torch.from_numpy, load_mnist_ink(split))
    batches = list(map(network.retina, ink.split(250)))
    for layer in network.layers[:-1]:
        batches = [squash(layer(batch)) for batch in batches]
    return torch.cat(batches).flatten(1), digits


def by_neighbours(distances: Tensor, digits: Tensor) -> Tensor:
    """A class scores by how near its own nearest patterns are, which gives a margin where votes give none."""
    nearest = [distances[:, digits == digit].topk(NEIGHBOURS, largest=False).values for digit in range(10)]
    return -torch.stack(nearest, 1).mean(2)


def by_local_learning(distances: Tensor, queries: Tensor, states: Tensor, digits: Tensor) -> Tensor:
    """Bottou and Vapnik (1992): a linear classifier with weight decay, fitted around each query."""
    nearest = distances.topk(LOCAL_PATTERNS, largest=False).indices
    # With the query as the origin, the fitted bias is the answer.
    inputs = F.pad(states[nearest] - queries[:, None], (1, 0), value=1.0)
    decay = torch.diag(F.pad(torch.full((states.shape[1],), WEIGHT_DECAY), (1, 0)))
    targets = 2.0 * F.one_hot(digits[nearest], 10) - 1
    weights: Tensor = torch.linalg.solve(inputs.mT @ inputs + decay, inputs.mT @ targets)
    return weights[:, 0]


def main() -> None:
    (states, digits), (test_states, truth) = states_of("train"), states_of("test")
    parts: dict[str, list[Tensor]] = {"nearest neighbours": [], "local learning": []}
    for queries in test_states.split(250):
        distances = torch.cdist(queries, states)
        parts["nearest neighbours"].append(by_neighbours(distances, digits))
        parts["local learning"].append(by_local_learning(distances, queries, states, digits))
    scored = {"as trained": scored_by("lenet4.mnist")} | {
        name: Scored("MNIST", 10, truth.numpy(), torch.cat(scores).numpy(), np.zeros(len(truth), int))
        for name, scores in parts.items()
    }
    save(
        "claims_last_layer",
        {
            name: {"error": each.error().fraction, "rejected": rejected_share(each), "paper": PAPER[name]}
            for name, each in scored.items()
        },
    )


if __name__ == "__main__":
    main()
