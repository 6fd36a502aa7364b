"""The models that ship in the wheel, and their other names."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import lenet_weights

WEIGHTS = Path(lenet_weights.__file__).parent
DEFAULT_MODEL, DEFAULT_READER, TINY_MODEL = "digits", "numbers", "digits-tiny"
HUB_PREFIX = "hf://"


@cache  # `lenet.classify` asks on every call.
def shipped_models() -> dict[str, Path]:
    return {config.parent.name: config.parent for config in sorted(WEIGHTS.glob("*/config.json"))}


def _only_tags() -> dict[str, str]:
    names = list(shipped_models())
    architectures = [name.partition(".")[0] for name in names]
    return {
        bare: name for bare, name in zip(architectures, names, strict=True) if architectures.count(bare) == 1
    }


ALIASES = {
    # Only these three may move.
    DEFAULT_MODEL: "lenet-deep.photos",
    TINY_MODEL: "lenet-tiny.camera",
    DEFAULT_READER: "lenet5-context.numbers",
    # A bare architecture keeps its model for good, so one that has several names it here.
    "lenet1": "lenet1.usps",
    "lenet5": "lenet5.mnist-tuned",
    "lenet5-modern": "lenet5-modern.mnist",
    "lenet5-wide": "lenet5-wide.photos",
    "tree3": "tree3.mnist",
    **_only_tags(),
}


def is_shipped(model: object) -> bool:
    """Only such a model may stay loaded between calls, since a user's folder can change."""
    return model in ALIASES or model in shipped_models()


def distinct_names(names: Sequence[str], as_given: Sequence[object]) -> list[str]:
    """Names that tell models apart. Two fine-tuned ones may share a name, and then go by their paths."""
    return [
        name if names.count(name) == 1 else str(given) for name, given in zip(names, as_given, strict=True)
    ]


def nearest(name: str, known: Iterable[str]) -> str:
    """Up to three names to suggest, the likest first."""
    import difflib

    return ", ".join(difflib.get_close_matches(name.lower(), list(known), cutoff=0))
