"""Runs a recipe by name."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import cv2
import torch

from lenet.errors import LenetError, UsageError
from lenet.folder import require_free, write_folder
from lenet.names import ALIASES, nearest
from lenet.training.recipe import DEFAULT_SEED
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


def run_recipe(name: str, output: Path | None, epochs: int | None, seed: int | None) -> Path:
    name = ALIASES.get(name, name)
    if name not in RECIPES:
        raise UsageError(f"unknown recipe '{name}'; the nearest names are {nearest(name, RECIPES)}")
    recipe, output = RECIPES[name], output or Path("runs", name)
    schedule = recipe.schedule if epochs is None else replace(recipe.schedule, epochs=epochs)
    seed = DEFAULT_SEED if seed is None else seed
    if schedule.epochs < 1 or not 0 <= seed < 2**32:
        raise UsageError("the epochs must be 1 or more, and the seed a whole number from 0 to 4294967295")

    try:
        require_free(output)
        # Named by the settings, so that a run never resumes from another's checkpoint.
        workspace = Path(f"{output.resolve()}.partial", f"{name}-seed-{seed}-epochs-{schedule.epochs}")
        workspace.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise LenetError(f"cannot write {output}: {error.strerror}") from error
    try:
        with _seeded_on_one_thread(seed):
            write_folder(output, recipe.make(schedule, seed, workspace))
        shutil.rmtree(workspace)
    finally:
        with suppress(OSError):  # Each goes only if it is empty.
            workspace.rmdir()
        with suppress(OSError):
            workspace.parent.rmdir()
    return output
