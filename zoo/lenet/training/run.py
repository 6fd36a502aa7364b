"""Runs a recipe by name."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import torch

from lenet.data.labelled import DataName
from lenet.errors import LenetError, UsageError
from lenet.evaluation.trials import GrammarOptions
from lenet.inference.streaming import checked_threads
from lenet.models.model import ModelName
from lenet.models.names import ALIASES, DEFAULT_MODEL, nearest
from lenet.models.opening import open_as
from lenet.models.record import FINETUNE, ImageRecord, ModelRecord, ReaderRecord
from lenet.models.saving import require_free, require_replaceable, write_folder
from lenet.training.finetuning.characters import CharacterFineTuning
from lenet.training.finetuning.readers import ReaderFineTuning
from lenet.training.recipe import DEFAULT_SEED, Recipe
from lenet.training.recipes import recipes


@contextmanager
def _seeded(seed: int, count: int) -> Iterator[None]:
    """The number of threads changes the order of sums, and so the last bits of the weights."""
    threads = torch.get_num_threads(), cv2.getNumThreads()
    torch.set_num_threads(count)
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


class Adaptation(NamedTuple):
    """What only fine-tuning takes."""

    base: ModelName | None = None
    data: DataName | None = None
    unlabelled: DataName | None = None
    options: GrammarOptions = GrammarOptions()


def _finetuning(given: Adaptation, seed: int) -> CharacterFineTuning | ReaderFineTuning:
    if given.data is None and given.unlabelled is None:
        raise UsageError("fine-tuning needs labelled images, as with --data FOLDER")
    base = open_as(DEFAULT_MODEL if given.base is None else given.base, ImageRecord)
    if isinstance(base.record, ReaderRecord):
        return ReaderFineTuning(base.as_a(ReaderRecord), given.data, given.unlabelled, given.options, seed)
    if given.data is None or given.unlabelled is not None or given.options != GrammarOptions():
        raise UsageError(
            f"{base.record.name} reads one character, and takes no grammar or unlabelled crops; "
            "for whole numbers add --from numbers"
        )
    return CharacterFineTuning(base.as_a(ModelRecord), given.data, seed)


def _on_device(schedule: Any, name: str, device: str) -> Any:
    try:
        torch.zeros(1, device=device).item()
    except Exception as error:  # A missing backend raises nearly any type.
        raise UsageError(f"PyTorch cannot use the device '{device}' here") from error
    if hasattr(schedule, "device"):
        return replace(schedule, device=device)
    if device != "cpu":
        raise UsageError(f"{name} trains only on the CPU; --device is for the readers")
    return schedule


def run_recipe(
    name: str,
    output: Path | None,
    epochs: int | None,
    seed: int | None,
    threads: int | None,
    device: str | None,
    adaptation: Adaptation,
) -> Path:
    name, seed = ALIASES.get(name, name), DEFAULT_SEED if seed is None else seed
    is_finetuning, output, threads = (
        name == FINETUNE,
        output or Path("runs", name),
        checked_threads(threads) or 1,
    )
    if not is_finetuning and name not in recipes():
        raise UsageError(
            f"unknown recipe '{name}'; the nearest names are {nearest(name, [*recipes(), FINETUNE])}"
        )
    if not is_finetuning and adaptation != Adaptation():
        raise UsageError(
            f"{name} has its own data and starts afresh; to adapt a model, use the recipe {FINETUNE}"
        )
    if (epochs is not None and epochs < 1) or not 0 <= seed < 2**32:
        raise UsageError("the epochs must be 1 or more, and the seed a whole number from 0 to 4294967295")
    (require_replaceable if is_finetuning else require_free)(output)

    recipe: Recipe[Any]
    if is_finetuning:
        recipe = finetuning = _finetuning(adaptation, seed)
        name = f"{name}-{finetuning.fingerprint}"
    else:
        recipe = recipes()[name]
    schedule: Any = recipe.schedule if epochs is None else replace(recipe.schedule, epochs=epochs)
    schedule = schedule if device is None else _on_device(schedule, recipe.name, device)
    with (
        _workspace(output, f"{name}-seed-{seed}-epochs-{schedule.epochs}") as workspace,
        _seeded(seed, threads),
    ):
        write_folder(output, recipe.make(schedule, seed, workspace), replace_model=is_finetuning)
    return output
