"""Trained weights as PyTorch modules."""

from typing import TypeVar

import safetensors.torch
from torch import nn

from lenet.errors import ModelError
from lenet.models.folder import TORCH_WEIGHTS, read_checked, read_record
from lenet.models.model import ModelName
from lenet.models.names import WEIGHTS
from lenet.models.opening import locate
from lenet.models.record import CUSTOM, Framing
from lenet.nets.architectures import architectures
from lenet.nets.frontend import FrontEnd
from lenet.nets.line_finder import LineFinder
from lenet.nets.spotter import Spotter

Network = TypeVar("Network", bound=nn.Module)
SPOTTER_WEIGHTS = "spotter.safetensors"
LINE_FINDER_WEIGHTS = {1: "line-finder.safetensors"} | {
    each: f"line-finder-{each}.safetensors" for each in (2, 3, 4)
}


def weights_of(network: nn.Module) -> bytes:
    return safetensors.torch.save(
        {name: tensor.contiguous() for name, tensor in network.state_dict().items()}
    )


def load_network(model: ModelName) -> nn.Module:
    folder = locate(model)
    if not folder.is_dir():
        raise ModelError(f"{folder} holds no PyTorch weights; give a model's name or folder")
    record = read_record(folder)
    if record.architecture == CUSTOM:
        raise ModelError(f"{folder} holds a network of its maker's own design, and only as ONNX")
    if record.architecture not in architectures():
        raise ModelError(f"{folder} has the unknown architecture '{record.architecture}'; upgrade lenet-zoo")
    weights = read_checked(folder, TORCH_WEIGHTS, record)
    try:
        network = architectures()[record.architecture](**record.arguments)
        network.load_state_dict(safetensors.torch.load(weights))
    except (TypeError, RuntimeError, safetensors.SafetensorError) as error:
        raise ModelError(
            f"the model folder {folder} is damaged: its weights do not fit its architecture"
        ) from error
    return network.eval()


def _shipped(network: Network, file: str) -> Network:
    network.load_state_dict(safetensors.torch.load_file(WEIGHTS / file))
    return network.eval()


def frontend_version(framing: Framing) -> int:
    """Of the front end that this code makes for a framing. Earlier versions remain as ONNX files only."""
    if framing.content != "ink":
        return 1
    return 4 if framing.is_like_mnist else 3


def load_frontend(framing: Framing) -> FrontEnd:
    return FrontEnd(_shipped(Spotter(), SPOTTER_WEIGHTS), framing)


def load_line_finder(version: int) -> LineFinder:
    return _shipped(LineFinder(version), LINE_FINDER_WEIGHTS[version])
