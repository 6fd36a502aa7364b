"""Runs a recipe by name."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import torch

from lenet.data.labelled import DataName
from lenet.errors import UsageError
from lenet.evaluation.trials import GrammarOptions
from lenet.inference.streaming import checked_threads
from lenet.models.model import ModelName
from lenet.models.names import ALIASES, DEFAULT_MODEL, DEFAULT_READER, nearest
from lenet.models.opening import open_as
from lenet.models.record import FINETUNE, ImageRecord, ModelRecord, ReaderRecord
from lenet.models.saving import require_free, require_replaceable, write_folder
from lenet.nets.architectures import architectures
from lenet.recipes import RETIRED, recipes
from lenet.training.finetuning.characters import CharacterFineTuning
from lenet.training.finetuning.readers import ReaderFineTuning
from lenet.training.from_scratch import FromScratch
from lenet.training.history import history_files
from lenet.training.recipe import DEFAULT_SEED, FolderRecipe, Recipe
from lenet.training.settings import Changes, checked_arguments, require_fit
from lenet.training.workspace import workspace_for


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


class Adaptation(NamedTuple):
    """What fine-tuning takes. Training an architecture from scratch takes `data` alone."""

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


def _with_arguments(recipe: Recipe[Any], given: Mapping[str, int]) -> Recipe[Any]:
    if not given:
        return recipe
    if not isinstance(recipe, FolderRecipe) or recipe.name == ALIASES[DEFAULT_READER]:
        raise UsageError(f"{recipe.name} has a fixed network, so it takes no --set")
    architecture = recipe.name.partition(".")[0]
    arguments = checked_arguments(architecture, recipe.arguments, given)
    require_fit(architecture, arguments, recipe.input_shape)
    changed = ", ".join(f"{name} to {value}" for name, value in given.items())
    warning = f"Its maker set {changed}, so what follows may not hold."
    notes = replace(recipe.notes, fidelity=(warning, *recipe.notes.fidelity))
    return replace(recipe, arguments=arguments, paper_error=None, notes=notes)


def _recipe_for(name: str, given: Adaptation, arguments: Mapping[str, int], seed: int) -> Recipe[Any]:
    if name == FINETUNE:
        if arguments:
            raise UsageError("fine-tuning keeps its model's network, so it takes no --set")
        return _finetuning(given, seed)
    if name in architectures() and given.data is not None and given == Adaptation(data=given.data):
        return FromScratch(name, given.data, arguments, seed)
    if given != Adaptation():
        raise UsageError(
            f"{name} has its own data and starts afresh; to adapt a model, use the recipe {FINETUNE}, "
            "or give only --data and a character architecture, such as lenet5"
        )
    return _with_arguments(recipes()[ALIASES.get(name, name)], arguments)


def run_recipe(
    name: str,
    output: Path | None,
    seed: int | None,
    threads: int | None,
    changes: Changes,
    arguments: Mapping[str, int],
    adaptation: Adaptation,
) -> Path:
    full_name = name if adaptation.data is not None else ALIASES.get(name, name)
    output, threads = output or Path("runs", full_name), checked_threads(threads) or 1
    if commit := RETIRED.get(full_name):
        raise UsageError(f"the recipe {full_name} is retired; check out commit {commit} to run it")
    if ALIASES.get(name, name) not in (names := [*recipes(), *RETIRED, FINETUNE]):
        raise UsageError(f"unknown recipe '{name}'; the nearest names are {nearest(name, names)}")
    if seed is None:
        seed = getattr(recipes().get(full_name), "seed", DEFAULT_SEED)
    if not 0 <= seed < 2**32:
        raise UsageError("the seed must be a whole number from 0 to 4294967295")
    (require_replaceable if name == FINETUNE else require_free)(output)

    recipe = _recipe_for(name, adaptation, arguments, seed)
    makes_a_model = isinstance(recipe, FolderRecipe) or adaptation != Adaptation()
    schedule = changes.applied_to(recipe.schedule, recipe.name, any_device=makes_a_model)
    settings = {
        "recipe": recipe.name,
        "seed": seed,
        "threads": threads,
        **vars(schedule),
        **getattr(recipe, "arguments", {}),
    }
    if fingerprint := getattr(recipe, "fingerprint", None):
        settings["data and model"] = fingerprint
    with workspace_for(output, settings) as workspace, _seeded(seed, threads):
        files = recipe.make(schedule, seed, workspace)
        write_folder(output, files | history_files(workspace), replace_model=name == FINETUNE)
    return output
