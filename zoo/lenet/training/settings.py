"""What a user may change in a recipe."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import torch

from lenet.errors import UsageError
from lenet.models.folder import MAX_FILE_BYTES
from lenet.models.record import MAX_SIZE
from lenet.nets.architectures import architectures
from lenet.training.passes import Passes

LEAST_BATCH = 4  # An epoch's batches are evened out, and batch normalisation needs two images in each.


@dataclass(frozen=True)
class Changes:
    """None leaves the recipe's own."""

    epochs: int | None = None
    learning_rate: float | None = None
    batch_size: int | None = None
    device: str | None = None

    def __post_init__(self) -> None:
        if self.epochs is not None and self.epochs < 1:
            raise UsageError("the epochs must be 1 or more")
        if self.learning_rate is not None and not 0 < self.learning_rate <= 1:
            raise UsageError("the learning rate must be above 0, and at most 1")
        if self.batch_size is not None and self.batch_size < LEAST_BATCH:
            raise UsageError(f"the batch size must be {LEAST_BATCH} or more")
        try:
            torch.zeros(1, device=self.device).item()
        except Exception as error:  # A missing backend raises nearly any type.
            raise UsageError(f"PyTorch cannot use the device '{self.device}' here") from error

    def applied_to(self, schedule: Any, name: str, any_device: bool) -> Any:
        changes = {key: value for key, value in vars(self).items() if value is not None}
        if (isinstance(schedule, Passes) or not any_device) and changes.pop("device", "cpu") != "cpu":
            raise UsageError(f"{name} trains only on the CPU")
        if isinstance(schedule, Passes):
            if "batch_size" in changes:
                raise UsageError(
                    f"{name} learns from one pattern at a time, as its paper did, so it takes no batch size"
                )
            if peak := changes.pop("learning_rate", None):
                changes["rates"] = tuple(peak * (rate / max(schedule.rates)) for rate in schedule.rates)
        return replace(schedule, **changes)


def checked_arguments(architecture: str, own: Mapping[str, Any], given: Mapping[str, int]) -> dict[str, Any]:
    known = [
        name for name in inspect.signature(architectures()[architecture]).parameters if name != "classes"
    ]
    for name, value in given.items():
        if name not in known:
            others = f"its arguments are {', '.join(known)}" if known else "it has none to set"
            raise UsageError(f"'{name}' is no argument of {architecture}; {others}")
        if type(value) is not int or not 0 < value <= MAX_SIZE:
            raise UsageError(f"{name} must be a whole number from 1 to {MAX_SIZE}")
    return {**own, **given}


def require_fit(architecture: str, arguments: Mapping[str, Any], input_shape: tuple[int, ...]) -> None:
    described = ", ".join(f"{name}={value}" for name, value in arguments.items()) or "its own arguments"
    try:
        with torch.random.fork_rng(devices=[]):
            network = architectures()[architecture](**arguments).eval()
        scores = network(torch.zeros(1, *input_shape))
        fits = scores.shape[1] == arguments.get("classes", scores.shape[1])
    except (RuntimeError, LookupError, ValueError):
        fits = False
    if not fits:
        raise UsageError(
            f"{architecture} with {described} does not fit images of {'x'.join(map(str, input_shape))}"
        )
    if sum(weight.nbytes for weight in network.parameters()) > 0.9 * MAX_FILE_BYTES:
        raise UsageError(
            f"{architecture} with {described} would pass the limit of {MAX_FILE_BYTES // 10**6} MB for "
            "a model's file"
        )
