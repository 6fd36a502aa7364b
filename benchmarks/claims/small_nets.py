"""Net-1 to Net-5 over ten seeds, since 320 training images leave much to chance.

python -m benchmarks small_nets
"""

import statistics

import torch

from benchmarks.common import save
from lenet.data.usps import load_usps
from lenet.nets.architectures import architectures
from lenet.nets.paper_network import PaperNetwork
from lenet.recipes.usps_papers import SMALL_RECIPES, SMALL_SCHEDULE, first_32_of_each
from lenet.training.history import error_on
from lenet.training.passes import Passes, fit_by_passes, in_fixed_order

SEEDS = 10
INK, LABELS = map(torch.from_numpy, load_usps("train"))
TEST_INK, TEST_LABELS = map(torch.from_numpy, load_usps("test"))


def trained(architecture: str, seed: int, schedule: Passes, chosen: torch.Tensor | slice) -> PaperNetwork:
    torch.manual_seed(seed)
    network = architectures()[architecture]()
    assert isinstance(network, PaperNetwork)
    patterns = in_fixed_order(INK[chosen], LABELS[chosen], seed)
    fit_by_passes(network, lambda number: patterns, schedule, seed, checkpoint=None)
    return network


def error_of(network: PaperNetwork) -> float:
    return error_on(network, TEST_INK, TEST_LABELS)()


def main() -> None:
    results, chosen = {}, first_32_of_each(LABELS)
    for recipe in SMALL_RECIPES:
        errors = [
            error_of(trained(recipe.name.partition(".")[0], seed, SMALL_SCHEDULE, chosen))
            for seed in range(SEEDS)
        ]
        results[recipe.name] = {
            "mean": round(statistics.mean(errors), 4),
            "deviation": round(statistics.stdev(errors), 4),
        }
    save("small_nets", {"seeds": SEEDS, "errors": results})


if __name__ == "__main__":
    main()
