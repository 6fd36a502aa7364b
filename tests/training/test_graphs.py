"""The graph operations against brute force on seeded random graphs."""

import math
import random

import pytest
import torch

from lenet.reading.decoding.transducer import NULL, Transducer
from lenet.training.lines.graphs import Graph, compose, discriminative_forward_loss, forward_gradient

SEEDS = range(40)


def random_graph(chance):
    nodes = chance.randint(2, 6)
    spine = [(node, node + 1) for node in range(nodes - 1)]
    pairs = sorted(spine + [tuple(sorted(chance.sample(range(nodes), 2))) for _ in range(7)])
    arcs = [
        (*pair, chance.choice(["a", "b", NULL]), chance.uniform(-2, 3), at) for at, pair in enumerate(pairs)
    ]
    return Graph(arcs, nodes, nodes - 1)


def random_transducer(chance):
    transducer = Transducer(start=0, finals=set(chance.sample(range(3), 2)))
    for _ in range(9):
        state, to = chance.randrange(3), chance.randrange(3)
        transducer.add(state, chance.choice("ab"), to, chance.choice(["x", "y", NULL]))
    return transducer


def paths(graph, node=0):
    """Each as what it says and its penalty."""
    if node == graph.end:
        yield "", 0.0
    for source, target, label, penalty, _ in graph.arcs:
        if source == node:
            yield from ((label + text, penalty + rest) for text, rest in paths(graph, target))


def translations(transducer, text, state=0):
    if not text:
        yield from [""] * (state in transducer.finals)
        return
    for to, output in transducer.moves.get(text[0], {}).get(state, ()):
        yield from (output + said for said in translations(transducer, text[1:], to))


def log_added(penalties):
    return -math.log(sum(math.exp(-penalty) for penalty in penalties))


@pytest.mark.parametrize("seed", SEEDS)
def test_forward_agrees_with_listing_every_path(seed):
    graph = random_graph(random.Random(seed))
    assert forward_gradient(graph)[0] == pytest.approx(log_added(penalty for _, penalty in paths(graph)))


@pytest.mark.parametrize("seed", SEEDS)
def test_composition_holds_each_translation_of_each_path_once(seed):
    chance = random.Random(seed)
    graph, transducer = random_graph(chance), random_transducer(chance)
    expected = sorted(
        (said, penalty) for text, penalty in paths(graph) for said in translations(transducer, text)
    )
    assert sorted(paths(compose(graph, transducer))) == [
        (said, pytest.approx(each)) for said, each in expected
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_loss_is_minus_the_log_of_the_posterior_and_passes_gradcheck(seed):
    chance = random.Random(seed)
    graph = random_graph(chance)
    every = list(paths(graph))
    text = chance.choice(every)[0]
    expected = log_added(each for said, each in every if said == text) - log_added(each for _, each in every)
    assert discriminative_forward_loss(graph, text)[0] == pytest.approx(expected)

    class Loss(torch.autograd.Function):
        @staticmethod
        def forward(context, penalties):
            arcs = [
                (*arc[:3], each, arc[4]) for arc, each in zip(graph.arcs, penalties.tolist(), strict=True)
            ]
            loss, gradient = discriminative_forward_loss(Graph(arcs, graph.nodes, graph.end), text)
            context.gradient = penalties.new_tensor([gradient[at] for at in range(len(arcs))])
            return penalties.new_tensor(loss)

        @staticmethod
        def backward(context, outer):
            return outer * context.gradient

    penalties = torch.tensor([arc[3] for arc in graph.arcs], dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(Loss.apply, penalties)


def test_a_label_that_no_path_spells_has_an_infinite_loss_and_no_gradient():
    assert discriminative_forward_loss(Graph([(0, 1, "a", 0, 0), (1, 2, "b", 0, 1)], 3, 2), "ba") == (
        math.inf,
        {},
    )
