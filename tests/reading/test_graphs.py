"""The graph operations against brute force on seeded random graphs."""

import math
import random

import pytest
import torch

from lenet.reading.decoding.graphs import (
    NULL,
    Graph,
    GraphTooLarge,
    Transducer,
    chain,
    compose,
    discriminative_forward_loss,
    forward,
    said_by,
    viterbi,
)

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
        transducer.add(state, chance.choice("ab"), to, chance.choice(["x", "y", NULL]), chance.random())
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
        yield from [("", 0.0)] * (state in transducer.finals)
        return
    for to, output, penalty in transducer.moves.get(text[0], {}).get(state, ()):
        yield from ((output + said, penalty + rest) for said, rest in translations(transducer, text[1:], to))


def log_added(penalties):
    return -math.log(sum(math.exp(-penalty) for penalty in penalties))


@pytest.mark.parametrize("seed", SEEDS)
def test_viterbi_and_forward_agree_with_listing_every_path(seed):
    graph = random_graph(random.Random(seed))
    text, least = min(paths(graph), key=lambda path: path[1])
    penalty, path = viterbi(graph)
    assert ("".join(said_by(path)), penalty) == (text, pytest.approx(least))
    assert forward(graph) == pytest.approx(log_added(penalty for _, penalty in paths(graph)))


@pytest.mark.parametrize("seed", SEEDS)
def test_composition_holds_each_translation_of_each_path_once(seed):
    chance = random.Random(seed)
    graph, transducer = random_graph(chance), random_transducer(chance)
    expected = sorted(
        (said, penalty + cost)
        for text, penalty in paths(graph)
        for said, cost in translations(transducer, text)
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
    assert discriminative_forward_loss(chain("ab"), "ba") == (math.inf, {})


def test_composition_stops_at_its_limit():
    anything = Transducer(start=0, finals={0})
    anything.add(0, "a", 0)
    with pytest.raises(GraphTooLarge):
        compose(chain("a" * 20), anything, most_arcs=10)
