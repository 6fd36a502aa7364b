"""The field locator's penalties, learned from composed pages and their answers alone."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn

from lenet.documents.one.cues import CUE_COUNT, cues_of
from lenet.documents.one.locator import KINDS, Sought, penalties_by
from lenet.models.folder import FIELD_LOCATOR
from lenet.models.names import DEFAULT_READER
from lenet.models.opening import open_reader
from lenet.reading.decoding.grammars import build_grammar, settled
from lenet.reading.decoding.transducer import answer_to
from lenet.reading.pipeline import Pipeline
from lenet.synthetic.camera.picture import picture
from lenet.synthetic.chance import Chance
from lenet.synthetic.glyphs.sources import Sources
from lenet.synthetic.pages import mail
from lenet.training.loop import Schedule, fit
from lenet.training.recipe import WeightsRecipe
from lenet.training.shards import Arrays, in_shards

SHARDS, ROUNDS_PER_SHARD, HIDDEN = 36, 6, 24
REJECTION_WORTH = 0.05  # against 1 for the right answer and 0 for a wrong one
NOISE = 0.15  # on the cues, since real pages differ from ours


def _tasks(sources: Sources, chance: Chance) -> Iterator[tuple[Sought, mail.Piece, str | None]]:
    """What is sought, the page, and the pattern."""
    for _ in range(ROUNDS_PER_SHARD):
        yield from (("amount", mail.cheque(sources, chance), None) for _ in range(4))
        yield from (("zip", mail.envelope(sources, chance), None) for _ in range(2))
        yield "amount", mail.note(sources, chance, is_zip=False), None
        yield "zip", mail.note(sources, chance, is_zip=True), None
        yield "pattern", mail.note(sources, chance, is_zip=True), r"\d{5}"
        piece = mail.cheque(sources, chance)
        yield "pattern", piece._replace(text=piece.other), r"\d{11,15}"


def _shard(sources: Sources, seed: int, number: int) -> Arrays:
    model, pages = open_reader(DEFAULT_READER), []
    pipeline = Pipeline.of(model)
    for kind, piece, pattern in _tasks(sources, chance := Chance(f"{seed}/mail-{number:02}")):
        grammar = build_grammar(None if pattern else kind, pattern, False, model.record.labels)
        if lines := pipeline(page := Image.fromarray(picture(piece.sheet, chance, wear=0).grey), grammar):
            truth = settled(answer_to(piece.text or "", grammar) or "")
            found = [line.interpretation for line in lines]
            sure = np.array([each.confidence(1) for each in found])
            is_right = np.array([each.answer == truth for each in found])
            worths = sure * is_right + REJECTION_WORTH * (1 - sure)
            pages.append((cues_of(page, lines), worths, [len(lines)], [KINDS.index(kind)]))
    columns = map(np.concatenate, zip(*pages, strict=True))
    return dict(zip(("cues", "worths", "counts", "kinds"), columns, strict=True))


def _untrained() -> nn.ParameterDict:
    return nn.ParameterDict(
        {
            "hidden": torch.randn(CUE_COUNT, HIDDEN) / CUE_COUNT**0.5,
            "hidden_biases": torch.zeros(HIDDEN),
            "output": torch.zeros(HIDDEN, len(KINDS)),
            "direct": torch.zeros(CUE_COUNT, len(KINDS)),
            "biases": torch.zeros(len(KINDS)),
        }
    )


def train(weights: nn.ParameterDict, schedule: Schedule, seed: int, workspace: Path) -> None:
    made = in_shards(SHARDS, partial(_shard, Sources.load(held_out=False), seed), workspace / "mail")
    cues, worths = (torch.tensor(made[key]).float().split(list(made["counts"])) for key in ("cues", "worths"))

    def page_loss(page: int) -> Tensor:
        """The discriminative forward loss. Nothing says which candidate is the field."""
        noisy = cues[page] + NOISE * torch.randn_like(cues[page])
        arcs = nn.functional.pad(-penalties_by(dict(weights), noisy, KINDS[made["kinds"][page]]), (0, 1))
        return -(arcs.softmax(0) @ nn.functional.pad(worths[page], (0, 1), value=REJECTION_WORTH)).log()

    def batch_loss(batch: Tensor, done: float) -> Tensor:
        return torch.stack(list(map(page_loss, batch.tolist()))).mean()

    fit(weights, batch_loss, len(cues), schedule, seed, workspace / "training.pt")


def _as_json(weights: nn.Module) -> bytes:
    rounded = {name: each.double().round(decimals=3).tolist() for name, each in weights.state_dict().items()}
    return json.dumps(rounded).encode()


SCHEDULE = Schedule(epochs=30, batch_size=32, learning_rate=0.03, weight_decay=0.1)
RECIPES = (WeightsRecipe("field-locator", SCHEDULE, _untrained, train, FIELD_LOCATOR, _as_json),)
