"""The shape that the historical networks share: a retina, then layers that each end in the scaled tanh."""

from torch import Tensor, nn
from torch.nn import functional as F

from lenet.errors import UsageError
from lenet.nets.layers import EuclideanRBF, Layer, squash


class Retina(nn.Module):
    """Adds a margin of paper around `ink`, and takes 0 and 1 to the network's own levels."""

    def __init__(self, margin: int = 0, paper: float = -1.0, ink: float = 1.0) -> None:
        super().__init__()
        self.margin, self.paper, self.ink = margin, paper, ink

    def forward(self, ink: Tensor) -> Tensor:
        ink = F.pad(ink, [self.margin] * 4) if self.margin else ink
        return ink * (self.ink - self.paper) + self.paper


class PaperNetwork(nn.Module):
    """Named layers in order. The scores are the last layer's states, or an RBF layer's negated penalties.

    `retina` may be any module that is not trained.
    """

    def __init__(self, retina: nn.Module, **layers: Layer) -> None:
        super().__init__()
        self.retina = retina
        for name, layer in layers.items():
            self.add_module(name, layer)
        _ = self.layers  # Refuses a foreign layer at once.

    @property
    def layers(self) -> list[Layer]:
        layers = []
        for name, layer in self.named_children():
            if isinstance(layer, Layer):
                layers.append(layer)
            elif name != "retina":
                raise UsageError(
                    f"{name} is a {type(layer).__name__}, and a PaperNetwork takes only lenet.nn's layers; "
                    "to mix them with PyTorch's, write a torch.nn.Module and use a PyTorch optimiser"
                )
        return layers

    def forward(self, ink: Tensor) -> Tensor:
        states: Tensor = self.retina(ink)
        for layer in self.layers:
            states = -layer(states) if isinstance(layer, EuclideanRBF) else squash(layer(states))
        return states.flatten(1) if states.ndim > 2 else states
