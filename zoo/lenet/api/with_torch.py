"""The public calls that need the extra `train`. They import it only when called."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from lenet.errors import extra_needed_for
from lenet.images.sources import ImageSource
from lenet.models.model import ModelName
from lenet.models.names import DEFAULT_MODEL
from lenet.models.opening import locate

if TYPE_CHECKING:
    from torch import Tensor, nn


def load_torch(model: ModelName = DEFAULT_MODEL) -> "nn.Module":
    """The network in evaluation mode. It maps `ink` to `scores`, as model.onnx does.

    It refuses a batch of any other size than its attribute `input_shape`. `ink_of` frames an image for it.
    """
    with extra_needed_for("loading PyTorch weights", "train"):
        from lenet.nets.weights import load_network
        from lenet.training.loaded_networks import hand_over
    folder = locate(model)
    network = load_network(folder)
    hand_over(network, folder)
    return network


def ink_of(image: ImageSource, like: ModelName) -> "Tensor":
    """One image as the model `like` frames it: a batch `[1, C, S, S]` for that model's network."""
    with extra_needed_for("loading an image as a tensor", "train"):
        from lenet.training.loaded_networks import framed_tensor
    return framed_tensor(image, like)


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
    learning_rate: float | None = None,
    batch_size: int | None = None,
    arguments: Mapping[str, int] | None = None,
) -> Path:
    """Run a recipe and return the folder that it wrote, by default `runs/<recipe>`.

    The recipe `finetune` adapts the model `base` to `data`, and a reader also to `unlabelled` crops.
    An architecture's name with `data` trains it from scratch. `arguments` are the architecture's.
    The same call resumes an interrupted run.
    """
    with extra_needed_for("training", "train"):
        from lenet.api.training import Adaptation, run_recipe
        from lenet.evaluation.trials import GrammarOptions
        from lenet.training.settings import Changes
    adaptation = Adaptation(base, data, unlabelled, GrammarOptions(grammar, pattern, ignore_marks))
    changes, folder = (
        Changes(epochs, learning_rate, batch_size, device),
        None if output is None else Path(output),
    )
    return run_recipe(recipe, folder, seed, threads, changes, arguments or {}, adaptation)


def load_ink(
    data: str | os.PathLike[str], *, like: ModelName = "lenet5", split: Literal["train", "test"] = "train"
) -> tuple["Tensor", "Tensor", tuple[str, ...]]:
    """Labelled images as the model `like` frames them, each one's class, and the labels of the classes.

    `split` applies to a public set. Images that look blank are left out.
    """
    with extra_needed_for("loading images as tensors", "train"):
        from lenet.training.own_models import framed_tensors
    return framed_tensors(data, like, split)


def save_model(
    module: "nn.Module",
    output: str | os.PathLike[str],
    data: str | os.PathLike[str],
    *,
    like: ModelName | None = None,
    labels: Iterable[str] | None = None,
    name: str | None = None,
) -> Path:
    """Write a trained module as a model folder, with the front end of `like`, calibrated on `data`.

    The module must not have seen `data`; of a public set, the test part is taken. `labels` names its scores,
    and is by default the labels of `data` in order. `like` is by default `lenet5`.

    A network from `load_torch` keeps its own model's front end and labels by default. While its layers are
    still those of that architecture, `load_torch` and fine-tuning can open the new folder too.
    """
    with extra_needed_for("saving a PyTorch module", "train"):
        from lenet.training.own_models import save_module
    return save_module(
        module, Path(output), data, like, None if labels is None else tuple(map(str, labels)), name
    )
