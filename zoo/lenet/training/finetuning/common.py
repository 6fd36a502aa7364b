"""What fine-tuning a character model and a reader share."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from lenet.files import sha256
from lenet.models.record import (
    CUSTOM,
    FINETUNE,
    NO_LICENCE,
    Credit,
    ImageRecord,
    Measurement,
    Notes,
    Record,
    Training,
)
from lenet.training.provenance import hash_of_model

HELD_OUT_SHARE = 0.2
BEFORE = "error before fine-tuning"
log = logging.getLogger("lenet")

Base = TypeVar("Base", bound=ImageRecord)
Image = TypeVar("Image", bound=Any)  # It has a `sha256`.


def hold_out(
    images: Iterable[Image], trained_on: Iterable[str], seed: int
) -> tuple[list[Image], list[Image]]:
    """Those to train on, and a fifth of those not yet trained on, whatever the files' names and order."""
    shuffled = sorted(images, key=lambda each: sha256(f"{seed}{each.sha256}".encode()))
    seen = {*trained_on}
    unseen = [each for each in shuffled if each.sha256 not in seen]
    count = round(HELD_OUT_SHARE * len(unseen))
    return unseen[count:] + [each for each in shuffled if each.sha256 in seen], unseen[:count]


def licence_after(base: Record) -> str:
    """Of a model that a user made from `base`. A limit on its use passes on."""
    return base.licence if base.licence == "other" else NO_LICENCE


def finetuned(
    base: Base,
    title: str,
    credit: Credit | None,
    trained_on: Sequence[str],
    seed: int,
    settings: dict[str, Any],
    results: Sequence[Measurement],
    *fidelity: str,
) -> Base:
    """The record of `base` after it has learned from the images with the hashes `trained_on`."""
    if results:
        after, *before = results
        earlier = f", and {before[0].total - before[0].count:,} before fine-tuning" if before else ""
        log.info(f"it reads {after.total - after.count:,} of {after.total:,} held-out images right{earlier}")
    notes = Notes(
        use="It is for images like those that it was fine-tuned on.",
        fidelity=(
            f"The network of {base.name}, with every layer trained further on {len(trained_on):,} images.",
            *fidelity,
        ),
        failures=(
            f"It may read other kinds of image worse than {base.name} does.",
            "If the held-out images share writers with the training images, new writers will fare worse.",
        ),
        credits=tuple(
            dict.fromkeys([*base.notes.credits, credit or Credit(title, "this model's maker", "not stated")])
        ),
    )
    return replace(
        base,
        name=f"{base.architecture}.finetuned",
        description=f"{base.name}, fine-tuned on {title}.",
        dataset=CUSTOM,
        training=Training(
            FINETUNE,
            seed,
            {"from": base.name, "images": len(trained_on), **settings},
            models={base.name: hash_of_model(base)},
        ),
        licence=licence_after(base),
        test_error=results[0].fraction if results else None,
        paper_error=None,
        results=tuple(results),
        notes=notes,
        training_files=tuple(sorted({*base.training_files, *trained_on})),
    )
