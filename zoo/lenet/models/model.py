"""A model in memory."""

import logging
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

from lenet.models.record import FINETUNE, ImageRecord

ModelName = str | os.PathLike[str]
R = TypeVar("R", bound=ImageRecord, covariant=True)
Kind = TypeVar("Kind", bound=ImageRecord)


@dataclass(frozen=True)
class Model(Generic[R]):
    """All that inference needs, in memory."""

    record: R
    network: bytes
    frontend: bytes
    path: Path  # its folder or exported file
    helpers: dict[str, bytes] = field(default_factory=dict)  # those that its folder holds

    def as_a(self, kind: type[Kind]) -> "Model[Kind]":
        return Model(self.record.as_a(kind), self.network, self.frontend, self.path, self.helpers)


def warn_if_training_files_unknown(model: Model[ImageRecord]) -> None:
    if model.record.training.recipe == FINETUNE and not model.record.training_files:
        logging.getLogger("lenet").warning(
            f"{model.path} does not record the images that it was trained on, so none can be left out"
        )
