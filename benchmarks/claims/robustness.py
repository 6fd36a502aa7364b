"""Error on MNIST's test digits under shift, scale, rotation and noise. No front end is used.

python -m benchmarks robustness
"""

import math
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional as F

from benchmarks.common import plot, save
from lenet.data.mnist import load_mnist_ink
from lenet.inference.runtime import NetworkSession
from lenet.models.opening import open_model
from lenet.recipes.mnist_papers import invert_pixels

MODELS = ("lenet5.mnist", "lenet5.mnist-distorted", "lenet5.mnist-noisy", "lenet5.mnist-tuned")


def warp(ink: Tensor, shift: float = 0, scale: float = 1, degrees: float = 0) -> Tensor:
    cos, sin = math.cos(math.radians(degrees)) / scale, math.sin(math.radians(degrees)) / scale
    matrix = torch.tensor([[cos, -sin, 0], [sin, cos, -2 * shift / ink.shape[2]]]).expand(len(ink), 2, 3)
    return F.grid_sample(
        ink, F.affine_grid(matrix, list(ink.shape), align_corners=False), align_corners=False
    )


def invert(ink: Tensor, percent: float) -> Tensor:
    return invert_pixels(ink, percent / 100, torch.Generator().manual_seed(0))


CHANGES: dict[str, tuple[Callable[[Tensor, float], Tensor], tuple[float, ...]]] = {
    "shift down, in pixels": (lambda ink, amount: warp(ink, shift=amount), (-6, -4, -2, 0, 2, 4, 6)),
    "scale": (lambda ink, amount: warp(ink, scale=amount), (0.5, 0.6, 0.8, 1, 1.2, 1.4, 1.6)),
    "rotation, in degrees": (lambda ink, amount: warp(ink, degrees=amount), (-45, -30, -15, 0, 15, 30, 45)),
    "pixels inverted, in percent": (invert, (0, 2, 5, 10, 15, 20)),
}


def main() -> None:
    ink, digits = load_mnist_ink("test")
    sessions = {name: NetworkSession(open_model(name).network) for name in MODELS}
    results = {}
    for title, (change, amounts) in CHANGES.items():
        errors: dict[str, list[float]] = {name: [] for name in MODELS}
        for amount in amounts:
            batches = change(torch.from_numpy(ink), amount).split(250)
            for name, session in sessions.items():
                best = torch.cat([torch.from_numpy(session(batch.numpy())).argmax(1) for batch in batches])
                errors[name].append(round(float((best.numpy() != digits).mean()), 4))
        results[title] = {"amounts": amounts, "errors": errors}
    save("claims_robustness", results)
    plot("robustness", results)


if __name__ == "__main__":
    main()
