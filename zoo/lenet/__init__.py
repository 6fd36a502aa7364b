"""LeNets as small ONNX files. `__all__` is the public API; everything else is internal."""

from importlib import import_module
from typing import TYPE_CHECKING

from lenet.errors import (
    DataError,
    HubError,
    ImageError,
    LenetError,
    MissingExtraError,
    ModelError,
    UsageError,
)

if TYPE_CHECKING:
    from lenet import nn
    from lenet.api.evaluating import evaluate
    from lenet.api.with_torch import load_torch, train
    from lenet.classifying.classifier import Classifier, classify
    from lenet.classifying.result import Result
    from lenet.evaluation.metrics import Evaluation
    from lenet.evaluation.recalibration import Calibrated, calibrate
    from lenet.export.exported import export_onnx
    from lenet.models.catalogue import ModelSummary, list_models, model_info
    from lenet.models.record import ModelRecord, NetworkRecord, ReaderRecord
    from lenet.models.sharing import Publication, publish, pull
    from lenet.reading.reader import Reader, read
    from lenet.reading.result import Character, Reading

__all__ = [
    "Calibrated",
    "Character",
    "Classifier",
    "DataError",
    "Evaluation",
    "HubError",
    "ImageError",
    "LenetError",
    "MissingExtraError",
    "ModelError",
    "ModelRecord",
    "ModelSummary",
    "NetworkRecord",
    "Publication",
    "Reader",
    "ReaderRecord",
    "Reading",
    "Result",
    "UsageError",
    "calibrate",
    "classify",
    "evaluate",
    "export_onnx",
    "list_models",
    "load_torch",
    "model_info",
    "nn",
    "publish",
    "pull",
    "read",
    "train",
]

# Each name is imported on first use, so that a command pays only for the libraries that it needs.
_HOMES = {
    "models.catalogue": ("ModelSummary", "list_models", "model_info"),
    "api.evaluating": ("evaluate",),
    "evaluation.metrics": ("Evaluation",),
    "evaluation.recalibration": ("Calibrated", "calibrate"),
    "models.sharing": ("Publication", "publish", "pull"),
    "export.exported": ("export_onnx",),
    "classifying.classifier": ("Classifier", "classify"),
    "classifying.result": ("Result",),
    "reading.reader": ("Reader", "read"),
    "reading.result": ("Character", "Reading"),
    "models.record": ("ModelRecord", "NetworkRecord", "ReaderRecord"),
    "api.with_torch": ("load_torch", "train"),
}

if not TYPE_CHECKING:  # A type checker would otherwise accept any name.

    def __getattr__(name: str) -> object:
        if name == "nn":
            return import_module("lenet.nn")
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"lenet.{module}"), name)
        raise AttributeError(f"module 'lenet' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
