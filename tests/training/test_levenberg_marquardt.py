"""The hand-written step is held to autograd."""

import copy

import pytest
import torch
from torch.autograd.functional import jacobian
from torch.func import functional_call

import lenet
from lenet.nets.layers import squash
from lenet.nets.lenet1 import LeNet1
from lenet.nets.lenet4 import LeNet4
from lenet.nets.lenet5 import LeNet5
from lenet.nets.nets1989 import LeNet1989, Net1, Net3, Net4, Net5
from lenet.training.losses import map_loss

layers = lenet.nn


def every_layer(rbf):
    """Small enough for whole Jacobians."""
    output = {"OUTPUT": layers.EuclideanRBF(torch.randn(10, 10).sign())} if rbf else {}
    return layers.PaperNetwork(
        layers.Retina(margin=1),
        C1=layers.Convolution(1, 2, size=3, padding=(1, 0)),
        S2=layers.Subsampling(2, copies=2),
        C3=layers.TableConvolution([(3, 0), (1,), (1, 2)], size=2, stride=2, padding=(0, 1), unit_biases=3),
        L4=layers.LocallyConnected(3, side=3, size=2, padding=(1, 0)),
        F5=layers.Convolution(1, 10, size=3),
        **output,
    )


NETWORKS = {
    "every layer": (lambda: every_layer(rbf=False), 10),
    "every layer and RBF": (lambda: every_layer(rbf=True), 10),
    "lenet5": (LeNet5, 28),
    "lenet4": (LeNet4, 28),
    "lenet1": (lambda: LeNet1(side=28), 28),
    **{network.__name__: (network, 16) for network in (LeNet1989, Net1, Net3, Net4, Net5)},
}


def build(name):
    torch.manual_seed(0)
    make, side = NETWORKS[name]
    network = make().double()
    for weight in network.parameters():  # Large enough that every unit leaves the linear range.
        weight.data *= 3
    return network, torch.rand(3, 1, side, side, dtype=torch.float64), torch.tensor([3, 0, 9])


def loss_of(network, ink, label, rubbish_penalty):
    scores = network(ink)
    if isinstance(network.layers[-1], layers.EuclideanRBF):
        return map_loss(-scores, label, rubbish_penalty)
    return ((scores - (2 * torch.eye(10)[label] - 1)) ** 2).sum() / 2


@pytest.mark.parametrize("rubbish_penalty", [1, 500])
@pytest.mark.parametrize("name", NETWORKS)
def test_a_pass_takes_autograds_steps_at_the_papers_sizes(name, rubbish_penalty):
    network, ink, labels = build(name)
    reference, losses = copy.deepcopy(network), []
    optimiser = layers.DiagonalLevenbergMarquardt(network, rubbish_penalty=rubbish_penalty)
    curvature = optimiser.estimate_curvature(ink)
    mean_loss = optimiser.train_pass(ink, labels, rate=1e-3)
    for pattern, label in zip(ink.split(1), labels.split(1), strict=True):
        reference.zero_grad()
        losses.append(loss_of(reference, pattern, label, rubbish_penalty))
        losses[-1].backward()
        for key, weight in reference.named_parameters():
            weight.data -= 1e-3 / (0.02 + curvature[key]) * weight.grad
    assert mean_loss == pytest.approx(sum(losses).item() / 3)
    torch.testing.assert_close(network.state_dict(), reference.state_dict(), rtol=1e-7, atol=1e-10)


def test_the_one_sided_loss_ignores_outputs_past_their_targets():
    network, ink, labels = build("Net1")
    network.OUTPUT.bias.data = torch.tensor([-3, 3, -3, 3, 0, 0, 0, 0, 0, 0]).double()
    before, targets = network.OUTPUT.bias.detach().clone(), 2 * torch.eye(10)[labels[0]] - 1
    expected = (1 - targets * network(ink[:1])).relu().square().sum().item() / 2
    optimiser = layers.DiagonalLevenbergMarquardt(network, one_sided=True)
    optimiser.estimate_curvature(ink)
    assert optimiser.train_pass(ink[:1], labels[:1], 1e-3) == pytest.approx(expected)
    assert (network.OUTPUT.bias != before)[:4].tolist() == [False, True, False, False]


def curvature_by_jacobians(network, pattern):
    """The paper's recursion, with each layer's derivatives taken from autograd."""
    named = [(name, layer) for name, layer in network.named_children() if list(layer.parameters())]
    states, result = [network.retina(pattern)], {}
    for _, layer in named:
        states.append(squash(layer(states[-1])).detach())
    by_states = torch.full_like(states[-1], 2 if hasattr(network, "OUTPUT") else 1).flatten()
    for (name, layer), inputs in reversed(list(zip(named, states, strict=False))):
        by_sums = by_states * jacobian(lambda sums: squash(sums).sum(), layer(inputs)).flatten() ** 2
        for key, weight in layer.named_parameters():

            def derivative(at, key=key, layer=layer, weight=weight):
                return jacobian(lambda value: functional_call(layer, {key: value}, at).flatten(), weight)

            # A coefficient is on several links of one unit, and the paper squares each link by itself.
            squares = derivative(inputs**2) if key == "coefficient" else derivative(inputs) ** 2
            result[f"{name}.{key}"] = torch.tensordot(by_sums, squares, 1)
        by_states = by_sums @ jacobian(layer, inputs).reshape(len(by_sums), -1) ** 2
    return result


@pytest.mark.parametrize("name", ["every layer", "every layer and RBF"])
def test_curvature_is_the_papers_recursion_over_autograds_jacobians(name):
    network, ink, _ = build(name)
    first, second = (curvature_by_jacobians(network, pattern) for pattern in ink[:2].split(1))
    expected = {key: (first[key] + second[key]) / 2 for key in first}
    torch.testing.assert_close(
        layers.DiagonalLevenbergMarquardt(network).estimate_curvature(ink[:2]), expected
    )


def test_a_pass_needs_curvature_first():
    network, ink, labels = build("Net1")
    with pytest.raises(lenet.UsageError, match="estimate_curvature"):
        layers.DiagonalLevenbergMarquardt(network).train_pass(ink, labels, 1e-3)
