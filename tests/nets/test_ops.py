import pytest
import torch

from lenet.nets import ops


def random(*shape):
    generator = torch.Generator().manual_seed(sum(shape))
    return torch.randn(shape, dtype=torch.float64, generator=generator).requires_grad_()


CASES = {
    "subsample 2x2": lambda: (ops.subsample, (random(2, 3, 4, 6), random(3), random(3), 2)),
    "subsample 3x3, with a remainder": lambda: (ops.subsample, (random(1, 2, 7, 6), random(2), random(2), 3)),
    "rbf": lambda: (ops.rbf, (random(3, 5), random(4, 5))),
}


@pytest.mark.parametrize("case", CASES)
def test_opcheck(case):
    assert set(torch.library.opcheck(*CASES[case]()).values()) == {"SUCCESS"}


@pytest.mark.parametrize("case", CASES)
def test_gradcheck(case):
    assert torch.autograd.gradcheck(*CASES[case]())


def test_subsample_scales_and_shifts_the_sum_of_each_window():
    maps = torch.arange(8.0).reshape(1, 1, 2, 4)
    assert ops.subsample(maps, torch.tensor([2.0]), torch.tensor([1.0]), 2).flatten().tolist() == [21, 37]


def test_rbf_is_the_squared_distance():
    states, centres = random(3, 5), random(4, 5)
    torch.testing.assert_close(ops.rbf(states, centres), torch.cdist(states, centres) ** 2)
