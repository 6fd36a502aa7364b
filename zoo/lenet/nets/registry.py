"""The architectures by name, and their trained weights."""

from collections.abc import Callable

import safetensors.torch
from torch import nn

from lenet.errors import ModelError
from lenet.models.folder import TORCH_WEIGHTS, read_checked, read_record
from lenet.models.model import ModelName
from lenet.models.names import WEIGHTS
from lenet.models.opening import locate
from lenet.nets.denker1988 import Denker1988
from lenet.nets.lenet1 import LeNet1
from lenet.nets.lenet4 import BoostedLeNet4, LeNet4
from lenet.nets.lenet5 import LeNet5
from lenet.nets.lenet5_modern import LeNet5Modern
from lenet.nets.lenet5_wide import LeNet5Wide
from lenet.nets.lenet7 import LeNet7
from lenet.nets.line_finder import LineFinder
from lenet.nets.locator import Locator
from lenet.nets.nets1989 import LeNet1989, Net1, Net2, Net3, Net4, Net5
from lenet.nets.readers import SegmentRecogniser, SpaceDisplacement
from lenet.nets.tree3 import Tree3

ARCHITECTURES: dict[str, Callable[..., nn.Module]] = {
    "denker1988": Denker1988,
    "net1": Net1,
    "net2": Net2,
    "net3": Net3,
    "net4": Net4,
    "net5": Net5,
    "lenet1989": LeNet1989,
    "lenet1": LeNet1,
    "lenet4": LeNet4,
    "lenet4-boosted": BoostedLeNet4,
    "lenet5": LeNet5,
    "lenet7": LeNet7,
    "lenet5-modern": LeNet5Modern,
    "lenet5-wide": LeNet5Wide,
    "lenet5-sdnn": SpaceDisplacement,
    "lenet5-segmenter": SegmentRecogniser,
    "tree3": Tree3,
}
LOCATOR_WEIGHTS, LINE_FINDER_WEIGHTS = "locator.safetensors", "line-finder.safetensors"


def weights_of(network: nn.Module) -> bytes:
    return safetensors.torch.save(
        {name: tensor.contiguous() for name, tensor in network.state_dict().items()}
    )


def load_network(model: ModelName) -> nn.Module:
    folder = locate(model)
    if not folder.is_dir():
        raise ModelError(f"{folder} holds no PyTorch weights; give a model's name or folder")
    record = read_record(folder)
    if record.architecture not in ARCHITECTURES:
        raise ModelError(f"{folder} has the unknown architecture '{record.architecture}'; upgrade lenet-zoo")
    weights = read_checked(folder, TORCH_WEIGHTS, record)
    try:
        network = ARCHITECTURES[record.architecture](**record.arguments)
        network.load_state_dict(safetensors.torch.load(weights))
    except (TypeError, RuntimeError, safetensors.SafetensorError) as error:
        raise ModelError(
            f"the model folder {folder} is damaged: its weights do not fit its architecture"
        ) from error
    return network.eval()


def load_locator() -> Locator:
    locator = Locator()
    locator.load_state_dict(safetensors.torch.load_file(WEIGHTS / LOCATOR_WEIGHTS))
    return locator.eval()


def load_line_finder() -> LineFinder:
    finder = LineFinder()
    finder.load_state_dict(safetensors.torch.load_file(WEIGHTS / LINE_FINDER_WEIGHTS))
    return finder.eval()
