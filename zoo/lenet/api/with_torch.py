"""The two public calls that need the extra `train`. They import it only when called."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from lenet.errors import extra_needed_for
from lenet.models.model import ModelName
from lenet.models.names import DEFAULT_MODEL

if TYPE_CHECKING:
    from torch import nn


def load_torch(model: ModelName = DEFAULT_MODEL) -> "nn.Module":
    """The network in evaluation mode. It maps `ink` to `scores`, as model.onnx does."""
    with extra_needed_for("loading PyTorch weights", "train"):
        from lenet.nets.weights import load_network
    return load_network(model)


def train(
    recipe: str,
    output: str | os.PathLike[str] | None = None,
    *,
    epochs: int | None = None,
    seed: int | None = None,
    base: ModelName | None = None,
    data: str | os.PathLike[str] | None = None,
    unlabelled: str | os.PathLike[str] | None = None,
    grammar: str | None = None,
    pattern: str | None = None,
    ignore_marks: bool = False,
    threads: int | None = None,
    device: str | None = None,
) -> Path:
    """Run a recipe and return the folder that it wrote, by default `runs/<recipe>`.

    The recipe `finetune` adapts the model `base` to `data`, and a reader also to `unlabelled` crops.
    The same call resumes an interrupted run.
    """
    with extra_needed_for("training", "train"):
        from lenet.evaluation.trials import GrammarOptions
        from lenet.training.run import Adaptation, run_recipe
    adaptation = Adaptation(base, data, unlabelled, GrammarOptions(grammar, pattern, ignore_marks))
    return run_recipe(
        recipe, None if output is None else Path(output), epochs, seed, threads, device, adaptation
    )
