import math

import pytest
import torch

from lenet.nets.codes import digit_codes
from lenet.nets.counts import layer_table
from lenet.nets.layers import squash
from lenet.nets.lenet5 import C3_TABLE, LeNet5
from lenet.training.losses import map_loss

PRINTED = [
    ("C1", (6, 28, 28), 156, 122_304),
    ("S2", (6, 14, 14), 12, 5_880),
    ("C3", (16, 10, 10), 1_516, 151_600),
    ("S4", (16, 5, 5), 32, 2_000),
    ("C5", (120, 1, 1), 48_120, 48_120),
    ("F6", (84, 1, 1), 10_164, 10_164),
    ("OUTPUT", (10,), 0, 840),
]


def test_every_layer_has_the_papers_counts():
    rows = layer_table(LeNet5(), (1, 28, 28))
    assert [(row.name, row.shape, row.parameters, row.connections) for row in rows] == PRINTED


def test_totals_are_the_papers():
    network = LeNet5()
    assert sum(weight.numel() for weight in network.parameters()) == 60_000
    assert sum(row.connections for row in layer_table(network, (1, 28, 28))) == 340_908


def test_each_c3_map_reads_only_its_row_of_the_table():
    layer, maps = LeNet5().C3, torch.rand(1, 6, 14, 14, requires_grad=True)
    for output, row in enumerate(C3_TABLE):
        (gradient,) = torch.autograd.grad(layer(maps)[0, output].sum(), maps)
        assert tuple(gradient[0].abs().sum((1, 2)).nonzero().flatten().tolist()) == row
    assert [len(row) for row in C3_TABLE] == [3] * 6 + [4] * 9 + [6]


def test_squashing_function_passes_through_one_and_levels_off_at_its_amplitude():
    assert squash(torch.tensor([-1.0, 1.0, 50.0])).tolist() == pytest.approx([-1, 1, 1.7159], abs=1e-4)


def test_codes_are_ten_distinct_pictures_of_plus_and_minus_one():
    codes = digit_codes()
    assert codes.shape == (10, 12, 7)
    assert codes.unique().tolist() == [-1, 1]
    assert len(codes.unique(dim=0)) == 10


def test_map_loss_is_equation_9():
    expected = 2 + math.log(math.exp(-1.5) + math.exp(-2) + math.exp(-3))
    loss = map_loss(torch.tensor([[3.0, 2.0]]), torch.tensor([1]), rubbish_penalty=1.5)
    assert loss.item() == pytest.approx(expected)
