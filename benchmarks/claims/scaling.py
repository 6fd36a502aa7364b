"""Error on MNIST's test digits against the size of the training set, and against the network's width.

Each point is one run. An interrupted benchmark resumes from `runs/scaling`.

python -m benchmarks scaling
"""

from pathlib import Path

import torch
from torch import nn

import lenet
from benchmarks.common import plot, save
from lenet.data.mnist import load_mnist_ink
from lenet.nets.layers import start_as_averages
from lenet.nets.lenet5 import LeNet5
from lenet.nets.lenet5_modern import LeNet5Modern
from lenet.recipes.mnist_modern import fit_digits
from lenet.recipes.mnist_papers import SCHEDULE
from lenet.training.loop import Schedule
from lenet.training.passes import fit_by_passes, in_fixed_order
from lenet.training.recipe import DEFAULT_SEED

SIZES = (3750, 7500, 15_000, 30_000)
WIDTHS = (1, 2, 3, 6, 12, 24)
SHORT_SCHEDULE = Schedule(epochs=4, batch_size=128, learning_rate=0.005, weight_decay=0.04)
CHECKPOINTS = Path("runs", "scaling")
INK, LABELS = map(torch.from_numpy, load_mnist_ink("train"))
INK, LABELS = in_fixed_order(INK, LABELS, DEFAULT_SEED)
TEST_INK, TEST_LABELS = map(torch.from_numpy, load_mnist_ink("test"))


@torch.no_grad()
def error_of(network: nn.Module) -> float:
    best = torch.cat([network(batch).argmax(1) for batch in TEST_INK.split(250)])
    return int((best != TEST_LABELS).sum()) / len(best)


def with_size(size: int) -> float:
    torch.manual_seed(DEFAULT_SEED)
    network, patterns = LeNet5(), (INK[:size], LABELS[:size])
    start_as_averages(network)
    fit_by_passes(network, lambda number: patterns, SCHEDULE, DEFAULT_SEED, CHECKPOINTS / f"size-{size}.pt")
    return error_of(network)


def with_width(c1: int) -> float:
    torch.manual_seed(DEFAULT_SEED)
    network = LeNet5Modern(c1, c3=round(c1 * 16 / 6))
    fit_digits(network, INK, LABELS, SHORT_SCHEDULE, DEFAULT_SEED, CHECKPOINTS / f"width-{c1}.pt")
    return error_of(network)


def main() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    by_size = [*map(with_size, SIZES), lenet.model_info("lenet5.mnist").test_error]
    panels = {
        "training images": {"amounts": (*SIZES, len(INK)), "errors": {"LeNet-5 as published": by_size}},
        "maps in C1": {"amounts": WIDTHS, "errors": {"the modern LeNet-5": list(map(with_width, WIDTHS))}},
    }
    save("claims_scaling", panels)
    plot("scaling", panels, log_amounts=True)


if __name__ == "__main__":
    main()
