"""Saves and restores a training run."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import torch
from torch import nn

from lenet.errors import LenetError
from lenet.files import write_atomically
from lenet.training.history import History

Parts = Sequence[nn.Module | torch.optim.Optimizer | History]


def save(checkpoint: Path, step: int, parts: Parts) -> None:
    # Writing to the file itself, PyTorch would hide a full disk behind an error of its own.
    torch.save({"step": step, "parts": [part.state_dict() for part in parts]}, content := BytesIO())
    write_atomically(checkpoint, content.getvalue())


def restore(checkpoint: Path, parts: Parts) -> int:
    """The step to go on from."""
    if not checkpoint.exists():
        return 0
    try:
        saved = torch.load(checkpoint, "cpu", weights_only=True)
        for part, state in zip(parts, saved["parts"], strict=True):
            part.load_state_dict(state)
        return int(saved["step"])
    except Exception as error:
        raise LenetError(f"the checkpoint {checkpoint} is damaged; delete it to start again") from error
