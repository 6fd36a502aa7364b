"""Optimal Brain Damage on the 1989 network, against pruning by magnitude, with no retraining.

A weight's saliency is its curvature times its square, halved. The curvature is the optimiser's own, over the
whole training set. Biases are kept.

python -m benchmarks brain_damage
"""

import copy

import torch
from torch import Tensor, nn

import lenet
from benchmarks.common import plot, save
from lenet.data.usps import load_usps
from lenet.nets.paper_network import PaperNetwork
from lenet.training.levenberg_marquardt import DiagonalLevenbergMarquardt

PERCENTS = (0, 10, 20, 30, 40, 50, 60, 70, 80, 90)


def pruned(network: nn.Module, importance: dict[str, Tensor], percent: float) -> nn.Module:
    network = copy.deepcopy(network)
    least = torch.cat([each.flatten() for each in importance.values()]).quantile(percent / 100)
    for name, each in importance.items():
        network.get_parameter(name).data *= each >= least
    return network


def main() -> None:
    network = lenet.load_torch("lenet1989.usps")
    assert isinstance(network, PaperNetwork)
    sets = {split: tuple(map(torch.from_numpy, load_usps(split))) for split in ("train", "test")}
    curvature = DiagonalLevenbergMarquardt(network).estimate_curvature(sets["train"][0])
    weights = {name: weight.detach() for name, weight in network.named_parameters() if "bias" not in name}
    rankings = {
        "Optimal Brain Damage": {name: curvature[name] * weight**2 / 2 for name, weight in weights.items()},
        "magnitude": {name: weight.abs() for name, weight in weights.items()},
    }
    results = {}
    for split, (ink, digits) in sets.items():
        errors = {
            method: [
                round(
                    float((pruned(network, importance, percent)(ink).argmax(1) != digits).float().mean()), 4
                )
                for percent in PERCENTS
            ]
            for method, importance in rankings.items()
        }
        results[f"weights removed, in percent ({split} set)"] = {"amounts": PERCENTS, "errors": errors}
    save("claims_brain_damage", results)
    plot("brain-damage", results)


if __name__ == "__main__":
    main()
