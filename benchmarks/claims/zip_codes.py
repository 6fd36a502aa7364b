"""The zip-code network's test error over ten seeds: by our recipe, and as lecun1989-repro reads the paper.

That reading starts the weights within 2.4 / sqrt(fan-in), with the plain tanh and plain gradient descent.
The seed to ship is the one that reads MNIST's training digits best, since the recipe holds out none of USPS.

python -m benchmarks zip_codes
"""

import statistics

import torch
from torch import Tensor
from torch.nn import functional as F

from benchmarks.claims.small_nets import INK, LABELS, SEEDS, TEST_INK, TEST_LABELS, error_of, trained
from benchmarks.common import save
from lenet.classifying.sessions import open_sessions
from lenet.data.mnist import load_mnist_ink
from lenet.evaluation.scoring import Scorer
from lenet.models.opening import open_model
from lenet.nets.nets1989 import H2_TABLE
from lenet.recipes import recipes
from lenet.training.history import error_on
from lenet.training.recipe import DEFAULT_SEED

NAME = "lenet1989.usps"
PASSES, RATE = 23, 0.03
CHOOSING_DIGITS = 20_000
# Each layer's maps, taps and places, and how many of the taps are connected.
LAYERS = ((12, 25, 64, 25), (12, 300, 16, 200), (30, 192, 1, 192), (10, 30, 1, 30))
H2_MASK = torch.tensor([[source in row for source in range(12)] for row in H2_TABLE]).repeat_interleave(25, 1)


def _windows(maps: Tensor) -> Tensor:
    padded = F.pad(maps, (2, 1, 2, 1), value=-1).unfold(2, 5, 2).unfold(3, 5, 2)
    return padded.permute(0, 1, 4, 5, 2, 3).flatten(4).flatten(1, 3)


def _outputs(weights: list[Tensor], biases: list[Tensor], ink: Tensor) -> Tensor:
    """[seeds, 10] for one image. The seeds are side by side, since a step costs hardly more for ten."""
    h1 = (weights[0] @ _windows(2 * ink[None] - 1) + biases[0]).tanh()
    h2 = biases[1].baddbmm(weights[1] * H2_MASK, _windows(h1.view(SEEDS, 12, 8, 8))).tanh()
    h3 = biases[2].baddbmm(weights[2], h2.view(SEEDS, -1, 1)).tanh()
    return biases[3].baddbmm(weights[3], h3).tanh()[..., 0]


def errors_as_repro_reads_it() -> list[float]:
    torch.manual_seed(0)
    weights = [(2 * torch.rand(SEEDS, maps, taps) - 1) * 2.4 / used**0.5 for maps, taps, _, used in LAYERS]
    biases = [torch.zeros(SEEDS, maps, places) for maps, _, places, _ in LAYERS]
    biases[-1] -= 1
    optimiser = torch.optim.SGD([each.requires_grad_() for each in weights + biases], RATE, fused=True)
    targets = 2.0 * F.one_hot(LABELS) - 1
    for pattern in torch.randperm(len(INK)).tolist() * PASSES:
        optimiser.zero_grad()
        (_outputs(weights, biases, INK[pattern]) - targets[pattern]).square().mean(1).sum().backward()
        optimiser.step()
    with torch.no_grad():
        best = torch.stack([_outputs(weights, biases, ink).argmax(1) for ink in TEST_INK], 1)
    return (best != TEST_LABELS).float().mean(1).tolist()


def spread(errors: list[float]) -> dict[str, float]:
    figures = statistics.mean(errors), statistics.stdev(errors), min(errors), max(errors)
    return dict(
        zip(("mean", "deviation", "least", "most"), (round(each, 4) for each in figures), strict=True)
    )


def mnist_framed_as_usps() -> tuple[Tensor, Tensor]:
    ink, digits = (each[:CHOOSING_DIGITS] for each in load_mnist_ink("train"))
    scorer = Scorer(*open_sessions(open_model(NAME)), labels=10)
    framed, _ = scorer.frame((ink[:, 0] * 255).round().astype("uint8"))
    return torch.from_numpy(framed), torch.from_numpy(digits)


def our_runs() -> list[dict[str, float]]:
    """The last has the default seed."""
    choosing, runs = mnist_framed_as_usps(), []
    for seed in (*range(SEEDS), DEFAULT_SEED):
        network = trained("lenet1989", seed, recipes()[NAME].schedule, slice(None))
        on_mnist = error_on(network, *choosing)()
        runs.append({"seed": seed, "on_mnist": round(on_mnist, 5), "error": round(error_of(network), 5)})
    return runs


if __name__ == "__main__":
    torch.set_num_threads(1)
    runs = our_runs()
    spreads = {
        "our recipe": spread([run["error"] for run in runs[:SEEDS]]),
        "lecun1989-repro's reading": spread(errors_as_repro_reads_it()),
    }
    chosen = min(runs, key=lambda run: run["on_mnist"])["seed"]
    save("claims_1989", {"spreads": spreads, "runs": runs, "chosen_seed": chosen})
