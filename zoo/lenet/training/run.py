"""Runs a recipe by name."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import torch

from lenet.data.labelled import DataName
from lenet.errors import LenetError, UsageError
from lenet.models.model import ModelName
from lenet.models.names import ALIASES, DEFAULT_MODEL, nearest
from lenet.models.record import FINETUNE
from lenet.models.saving import require_free, require_replaceable, write_folder
from lenet.training.finetuning import FineTuning
from lenet.training.recipe import DEFAULT_SEED, Recipe
from lenet.training.recipes import RECIPES


@contextmanager
def _seeded_on_one_thread(seed: int) -> Iterator[None]:
    """The networks are too small to gain from threads, whose number would also change the sums."""
    threads = torch.get_num_threads(), cv2.getNumThreads()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.set_flush_denormal(True)  # Saturated units make denormals, which are very slow.
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads[0])
        cv2.setNumThreads(threads[1])


@contextmanager
def _workspace(output: Path, settings: str) -> Iterator[Path]:
    """Named by the settings, so that a run never resumes from another's checkpoint."""
    workspace = Path(f"{output.resolve()}.partial", settings)
    try:
        workspace.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise LenetError(f"cannot write {output}: {error.strerror}") from error
    try:
        yield workspace
        shutil.rmtree(workspace)
    finally:
        with suppress(OSError):  # Each goes only if it is empty.
            workspace.rmdir()
        with suppress(OSError):
            workspace.parent.rmdir()


def run_recipe(
    name: str,
    output: Path | None,
    epochs: int | None,
    seed: int | None,
    base: ModelName | None = None,
    data: DataName | None = None,
) -> Path:
    name, seed = ALIASES.get(name, name), DEFAULT_SEED if seed is None else seed
    is_finetuning, output = name == FINETUNE, output or Path("runs", name)
    if not is_finetuning and name not in RECIPES:
        raise UsageError(
            f"unknown recipe '{name}'; the nearest names are {nearest(name, [*RECIPES, FINETUNE])}"
        )
    if not is_finetuning and (base is not None or data is not None):
        raise UsageError(
            f"{name} has its own data and starts afresh; to adapt a model, use the recipe {FINETUNE}"
        )
    if is_finetuning and data is None:
        raise UsageError("fine-tuning needs labelled images, as with --data FOLDER")
    if (epochs is not None and epochs < 1) or not 0 <= seed < 2**32:
        raise UsageError("the epochs must be 1 or more, and the seed a whole number from 0 to 4294967295")
    (require_replaceable if is_finetuning else require_free)(output)

    recipe: Recipe[Any]
    if data is None:
        recipe = RECIPES[name]
    else:
        recipe = finetuning = FineTuning(DEFAULT_MODEL if base is None else base, data, seed)
        name = f"{name}-{finetuning.fingerprint}"
    schedule = recipe.schedule if epochs is None else replace(recipe.schedule, epochs=epochs)
    with (
        _workspace(output, f"{name}-seed-{seed}-epochs-{schedule.epochs}") as workspace,
        _seeded_on_one_thread(seed),
    ):
        write_folder(output, recipe.make(schedule, seed, workspace), replace_model=is_finetuning)
    return output
