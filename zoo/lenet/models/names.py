"""The models that ship in the wheel, and their other names."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import lenet_weights

WEIGHTS = Path(lenet_weights.__file__).parent
DEFAULT_MODEL, DEFAULT_READER = "digits", "numbers"
# A bare architecture keeps its tag for good. Only `digits` and `numbers` may move.
ALIASES = {
    "digits": "lenet5-wide.photos",
    "numbers": "lenet5-sdnn.strings",
    **{f"net{number}": f"net{number}.usps320" for number in range(1, 6)},
    "denker1988": "denker1988.usps",
    "lenet1989": "lenet1989.usps",
    "lenet1": "lenet1.usps",
    "lenet4": "lenet4.mnist",
    "lenet4-boosted": "lenet4-boosted.mnist",
    "lenet5": "lenet5.mnist-tuned",
    "lenet5-modern": "lenet5-modern.mnist",
    "lenet5-sdnn": "lenet5-sdnn.strings",
    "lenet5-segmenter": "lenet5-segmenter.strings",
    "lenet5-wide": "lenet5-wide.photos",
    "tree3": "tree3.mnist",
}


@cache  # `lenet.classify` asks on every call.
def shipped_models() -> dict[str, Path]:
    """Those that have weights."""
    return {name: folder for name, folder in shipped_networks().items() if (folder / "model.onnx").exists()}


def is_shipped(model: object) -> bool:
    """Only such a model may stay loaded between calls, since a user's folder can change."""
    return model in ALIASES or model in shipped_models()


def shipped_networks() -> dict[str, Path]:
    return {config.parent.name: config.parent for config in sorted(WEIGHTS.glob("*/config.json"))}


def nearest(name: str, known: Iterable[str]) -> str:
    """Up to three names to suggest, the likest first."""
    import difflib

    return ", ".join(difflib.get_close_matches(name.lower(), list(known), cutoff=0))


HUB_PREFIX = "hf://"
