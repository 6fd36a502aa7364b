"""The two stages of training the over-segmentation reader's recogniser."""

import math

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from lenet.models.record import GAP, RUBBISH
from lenet.reading.decoding.lattice import Lattice
from lenet.reading.line import Plane
from lenet.reading.recognising.segmentation import Indices, frames_of, segments_of
from lenet.synthetic.lines.texts import FIRST_LABELS
from lenet.training.lines.bundles import NO_CHARACTER, Bundle, wobbled
from lenet.training.lines.graphs import discriminative_forward_loss, graph_of
from lenet.training.precision import fast_arithmetic

CLASSES, GAP_CLASS = (*FIRST_LABELS, GAP, RUBBISH), len(FIRST_LABELS)
BAD, UNSURE = -1, -2
GOOD_OVERLAP, BAD_OVERLAP = 0.5, 0.55
CLEAR = 1.5  # A segment that shares fewer columns with every character is a gap.
BAD_SHARE = 0.15  # of the bad segments, which far outnumber the characters, that a step looks at


def _scores(network: nn.Module, frames: list[Plane]) -> Tensor:
    ink = torch.from_numpy(np.concatenate(frames))
    # Each new batch size costs a new plan for every convolution, so there are only a few.
    filled = torch.cat([ink, ink[torch.arange(-len(ink) % 64) % len(ink)]])
    with fast_arithmetic():
        filled = filled.clone(memory_format=torch.channels_last).to(next(network.parameters()).device)
        return network(filled)[: len(ink)].cpu()


def _wanted(nodes: Indices, spans: Indices, classes: Indices, characters: Plane) -> NDArray[np.int64]:
    """The segment that best fits a character names it. One that fits none is bad, or a gap if it is clear."""
    shared = np.minimum(spans[:, 1:], characters[:, 1]) - np.maximum(spans[:, :1], characters[:, 0])
    overlap = shared.clip(0) / (np.diff(spans) + np.diff(characters).T - shared.clip(0))
    wanted = np.where(overlap.max(1, initial=0) < BAD_OVERLAP, BAD, UNSURE)
    wanted[(np.diff(nodes)[:, 0] == 1) & (shared.max(1, initial=0) < CLEAR)] = GAP_CLASS
    if not len(classes):
        return wanted
    fits = overlap.max(0) > np.minimum(GOOD_OVERLAP, np.diff(characters)[:, 0] / 12)
    wanted[overlap.argmax(0)[fits]] = classes[fits]
    return wanted


def character_loss(network: nn.Module, bundle: Bundle, wobble: float) -> Tensor:
    frames, targets = [], []
    for row, ink in enumerate(wobbled(bundle, wobble / 2)[:, 0].numpy()):
        nodes, spans = segments_of(ink)
        written = bundle.classes[row] != NO_CHARACTER
        wanted = _wanted(nodes, spans, bundle.classes[row, written], bundle.spans[row, written])
        chances = np.select([wanted == BAD, wanted == GAP_CLASS, wanted == UNSURE], [BAD_SHARE, 0.3, 0], 1)
        kept = torch.rand(len(wanted)).numpy() < chances
        frames.append(frames_of(ink, spans[kept]))
        targets.append(wanted[kept])
    scores = _scores(network, frames)
    of_bad = (1 + 1e-6 - scores.exp().sum(1, keepdim=True)).clamp(1e-7).log()
    return -torch.cat([scores, of_bad], 1)[torch.arange(len(scores)), np.concatenate(targets)].sum()


def string_loss(network: nn.Module, bundle: Bundle, wobble: float) -> Tensor:
    """The discriminative forward loss, whose gradient comes from the graphs."""
    inks = wobbled(bundle, wobble)[:, 0].numpy()
    graphs = [segments_of(ink) for ink in inks]
    scores = _scores(network, [frames_of(ink, spans) for ink, (_, spans) in zip(inks, graphs, strict=True)])
    slopes, total, start = np.zeros(scores.shape, np.float32), 0.0, 0
    for row, (nodes, spans) in enumerate(graphs):
        own = slice(start, start := start + len(nodes))
        labels = [CLASSES[each] for each in bundle.classes[row] if each != NO_CHARACTER]
        lattice = Lattice(nodes, spans, scores[own].detach().double().numpy())
        loss, gradient = discriminative_forward_loss(graph_of(lattice, CLASSES), labels)
        if loss < math.inf:  # Else the cuts or the beam have lost a character.
            slopes[own].flat[list(gradient)] = list(gradient.values())
            total += loss
    return total - ((scores - scores.detach()) * torch.from_numpy(slopes)).sum()
