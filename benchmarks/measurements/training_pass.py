"""One pass of LeNet-5 over MNIST at one update per pattern, beside the same updates in eager PyTorch.

python -m benchmarks.measurements.training_pass
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import time

import torch

from benchmarks.common import machine, save
from lenet.data.mnist import load_mnist_ink
from lenet.nets.lenet5 import LeNet5
from lenet.training.levenberg_marquardt import DiagonalLevenbergMarquardt
from lenet.training.losses import map_loss

EAGER_PATTERNS, RATE = 5000, 5e-4


def main() -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    ink, labels = map(torch.from_numpy, load_mnist_ink("train"))
    network = LeNet5()
    optimiser = DiagonalLevenbergMarquardt(network, damping=0.5)

    start = time.perf_counter()
    curvature = optimiser.estimate_curvature(ink[:500])
    optimiser.train_pass(ink, labels, RATE)
    ours = time.perf_counter() - start

    steps = [
        (weight, RATE / (optimiser.damping + curvature[name])) for name, weight in network.named_parameters()
    ]
    start = time.perf_counter()
    for index in range(EAGER_PATTERNS):
        network.zero_grad()
        loss = map_loss(
            -network(ink[index : index + 1]), labels[index : index + 1], optimiser.rubbish_penalty
        )
        loss.backward()
        for weight, size in steps:
            assert weight.grad is not None
            weight.data.addcmul_(weight.grad, size, value=-1)
    eager = (time.perf_counter() - start) * len(ink) / EAGER_PATTERNS
    save("training_pass", {"machine": machine(), "seconds": round(ours, 1), "eager_seconds": round(eager, 1)})


if __name__ == "__main__":
    main()
