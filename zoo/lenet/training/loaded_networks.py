"""A network in a user's hands: it checks its input, and remembers the model that it came from."""

import copy
import logging
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from lenet.classifying.sessions import ink_in
from lenet.errors import UsageError
from lenet.images.sources import ImageSource
from lenet.inference.rejection import BLANK
from lenet.models.folder import read_record
from lenet.models.model import ModelName
from lenet.models.opening import open_model
from lenet.models.record import ModelRecord, ReaderRecord, Record
from lenet.nets.architectures import architectures


class Origin(NamedTuple):
    folder: Path
    record: Record


def origin_of(module: nn.Module) -> Origin | None:
    origin = getattr(module, "origin", None)
    return origin if isinstance(origin, Origin) else None


def _check_input(network: Any, positional: tuple[Any, ...], named: dict[str, Any]) -> None:
    """Convolutions take many sizes, and would give an answer that means nothing."""
    ink = next(iter([*positional, *named.values()]), None)
    is_traced = torch.jit.is_tracing()
    if not isinstance(ink, Tensor) or is_traced or torch.compiler.is_compiling():
        return
    record, wanted, given = network.origin.record, tuple(network.input_shape), tuple(ink.shape)
    takes_wider = isinstance(record, ReaderRecord) and record.method == "sweep"
    if given[1:] == wanted or (takes_wider and given[1:-1] == wanted[:-1] and given[-1] > wanted[-1]):
        return
    advice = f"; lenet.ink_of(image, like='{record.name}') frames an image for it"
    raise UsageError(
        f"{record.name} takes images of {'x'.join(map(str, wanted))}{' or wider' if takes_wider else ''}, "
        f"as a batch [N, {', '.join(map(str, wanted))}], not {list(given)}"
        + (advice if isinstance(record, ModelRecord) else "")
    )


def hand_over(network: Any, folder: Path) -> None:
    """Gives the network of this model folder its `origin` and `input_shape`, and makes it check its input."""
    network.origin = Origin(folder.absolute(), read_record(folder))
    network.input_shape = network.origin.record.input_shape
    network.register_forward_pre_hook(_check_input, with_kwargs=True)


def framed_tensor(image: ImageSource, like: ModelName) -> Tensor:
    ink, finding = ink_in(image, open_model(like))
    if finding == BLANK:
        logging.getLogger("lenet").warning("the image looks blank, so its ink means nothing")
    return torch.from_numpy(ink)[None]


@torch.no_grad()
def rebuilt_from_weights(
    module: nn.Module, base: Record, example: Tensor
) -> tuple[nn.Module, dict[str, Any]] | None:
    """The architecture of `base` with the weights of `module`, and its arguments.

    It is None if the user has changed more than the weights and the number of classes.
    """
    module = copy.deepcopy(module).cpu().eval()
    scores, arguments = module(example), base.arguments
    if not isinstance(scores, Tensor):
        return None
    if scores.shape[1] != len(base.classes):
        arguments = arguments | {"classes": scores.shape[1]}
    with torch.random.fork_rng(devices=[]):  # Its first weights must not move the user's random numbers on.
        network = architectures()[base.architecture](**arguments).eval()
    try:
        network.load_state_dict(module.state_dict())
        is_the_same = torch.equal(network(example), scores)
    except RuntimeError:
        return None
    return (network, arguments) if is_the_same else None
