"""Stochastic diagonal Levenberg-Marquardt, from appendix C of the 1998 paper."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor

from lenet.errors import UsageError
from lenet.nets.layers import AMPLITUDE, SLOPE, EuclideanRBF
from lenet.nets.paper_network import PaperNetwork
from lenet.training.layer_steps import Array, Power, Stage, first_power, stage_for

CHUNK = 1000


class DiagonalLevenbergMarquardt:
    """One update per pattern, in which a weight's step size is `rate / (damping + its curvature)`.

    A network that ends in an RBF layer gets the MAP loss, whose constant j is `rubbish_penalty`. Any other
    gets half the squared error from targets of +1 and -1; if `one_sided`, an output past its target costs
    nothing. The network must be on the CPU.
    """

    def __init__(
        self,
        network: PaperNetwork,
        *,
        damping: float = 0.02,
        rubbish_penalty: float = 1.0,
        one_sided: bool = False,
    ) -> None:
        if not isinstance(network, PaperNetwork):
            raise UsageError(f"the optimiser takes a PaperNetwork, not a {type(network).__name__}")
        if any(weight.requires_grad for weight in network.retina.parameters()):
            raise UsageError(
                "the optimiser cannot train the retina's parameters; freeze them, or use a PyTorch optimiser"
            )
        self.network, self.damping, self.rubbish_penalty = network, damping, rubbish_penalty
        self.one_sided = one_sided
        *self._layers, last = network.layers
        self._codes = last.centres.numpy() if isinstance(last, EuclideanRBF) else None
        if self._codes is None:
            self._layers.append(last)
        self._curvature: list[list[Array]] | None = None

    def estimate_curvature(self, ink: Tensor) -> dict[str, Tensor]:
        """Set the step sizes from these patterns. Returns each parameter's mean Gauss-Newton curvature."""
        stages = self._stages(ink)
        self._curvature = [[np.zeros_like(weight) for weight in stage.weights] for stage in stages]
        for pattern in self._patterns(ink):
            states, slopes = _forward(stages, pattern)
            # The second derivative of half a squared error, or of the right class's RBF penalty.
            by_states = np.full_like(states, 1 if self._codes is None else 2)
            for index, shares in _backward(stages, slopes, by_states, np.square):
                for total, share in zip(self._curvature[index], shares, strict=True):
                    total += share / len(ink)
        return self._by_name(stages, self._curvature)

    def train_pass(
        self, ink: Tensor, labels: Tensor, rate: float, *, on_progress: Callable[[int], object] | None = None
    ) -> float:
        """Learn from each pattern in the order given, and return the mean loss.

        `on_progress` is called now and then with the number of patterns done since its last call.
        """
        if self._curvature is None:
            raise UsageError("call estimate_curvature before train_pass")
        stages, total_loss = self._stages(ink), 0.0
        step_sizes = [
            [
                rate * trainable / (self.damping + h)
                for trainable, h in zip(stage.trainable(), curvature, strict=True)
            ]
            for stage, curvature in zip(stages, self._curvature, strict=True)
        ]
        for chunk, chunk_labels in zip(ink.split(CHUNK), labels.split(CHUNK), strict=True):
            for pattern, label in zip(self._patterns(chunk), chunk_labels.tolist(), strict=True):
                states, slopes = _forward(stages, pattern)
                loss, by_states = self._loss(states, label)
                total_loss += loss
                for index, gradients in _backward(stages, slopes, by_states, first_power):
                    for weight, gradient, size in zip(
                        stages[index].weights, gradients, step_sizes[index], strict=True
                    ):
                        gradient *= size
                        weight -= gradient
            if on_progress:
                on_progress(len(chunk))
        self.network.load_state_dict(self._by_name(stages, [stage.weights for stage in stages]), strict=False)
        return total_loss / len(ink)

    def _loss(self, states: Array, label: int) -> tuple[float, Array]:
        """The loss, and its gradient by the last squashed layer's states."""
        if self._codes is None:
            errors = states + 1
            errors.flat[label] -= 2
            if self.one_sided:
                shortfall = min(errors.flat[label], 0)
                errors = errors.clip(min=0)
                errors.flat[label] = shortfall
            return float(np.vdot(errors, errors)) / 2, errors
        offsets = states.ravel() - self._codes
        penalties = np.vecdot(offsets, offsets)
        softmin = -np.logaddexp.reduce(-penalties, initial=-self.rubbish_penalty)
        by_penalties = -np.exp(softmin - penalties)
        by_penalties[label] += 1
        return float(penalties[label] - softmin), (2 * by_penalties).dot(offsets).reshape(states.shape)

    @torch.no_grad()
    def _patterns(self, ink: Tensor) -> Array:
        return self.network.retina(ink).flatten(2).numpy()

    @torch.no_grad()
    def _stages(self, ink: Tensor) -> list[Stage]:
        states, stages = self.network.retina(ink[:1]), []
        if states.shape[2] != states.shape[3]:
            raise UsageError("the optimiser needs square images")
        for layer in self._layers:
            stages.append(stage_for(layer, states.shape[1:]))
            states = layer(states)
        return stages

    def _by_name(self, stages: list[Stage], arrays: list[list[Array]]) -> dict[str, Tensor]:
        names = {parameter: name for name, parameter in self.network.named_parameters()}
        return {
            names[parameter]: torch.tensor(array).reshape(parameter.shape)
            for layer, stage, of_stage in zip(self._layers, stages, arrays, strict=True)
            for parameter, array in zip(layer.parameters(), stage.as_parameters(of_stage), strict=True)
        }


def _forward(stages: list[Stage], states: Array) -> tuple[Array, list[Array]]:
    """The last states, and the squashing function's slope at every unit."""
    slopes = []
    for stage in stages:
        states = AMPLITUDE * np.tanh(SLOPE * stage.forward(states))
        slopes.append(AMPLITUDE * SLOPE - (SLOPE / AMPLITUDE) * states * states)
    return states, slopes


def _backward(
    stages: list[Stage], slopes: list[Array], by_states: Array, power: Power
) -> Iterator[tuple[int, list[Array]]]:
    """Each stage's index and its weights' derivatives. The caller may then update those weights at once."""
    for index in reversed(range(len(stages))):
        by_sums = by_states * power(slopes[index])
        if index:
            by_states = stages[index].by_inputs(by_sums, power)
        yield index, stages[index].by_weights(by_sums, power)
