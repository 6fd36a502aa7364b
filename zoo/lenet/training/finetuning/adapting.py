"""How fine-tuning learns. The settings were chosen on parts of USPS's and EMNIST's training sets."""

import copy
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.models.record import Framing, ModelRecord
from lenet.training.distortions import Distortions
from lenet.training.history import HeldOutError
from lenet.training.loop import Schedule, fit
from lenet.training.pictures import Variation, slightly_turned

DISTORTIONS = Distortions(
    rotation_degrees=10, shear=0.2, log_scale=0.12, shift_pixels=1.2, elastic_pixels=1.2, log_gamma=0.6
)
SAME_LABELS = Schedule(epochs=20, batch_size=32, learning_rate=0.0005, weight_decay=0)
NEW_LABELS = Schedule(epochs=60, batch_size=32, learning_rate=0.0015, weight_decay=0.02)
# A smaller set is repeated to fill an epoch, and a larger one gets fewer epochs.
EPOCH_IMAGES = 400
LABEL_SMOOTHING = 0.02


def odd_shapes(ink: Tensor) -> Tensor:
    """Turned, mirrored and overlaid characters: mostly rubbish, and now and then another character."""
    turned = torch.cat([part.rot90(turns, (2, 3)) for turns, part in enumerate(ink.tensor_split(4))])
    shapes = torch.where(torch.rand(len(ink), 1, 1, 1) < 0.5, turned.flip(3), turned)
    return torch.maximum(shapes, ink.roll(1, 0) * (torch.rand(len(ink), 1, 1, 1) < 0.25))


def epoch_length(images: int) -> int:
    """A small set is repeated whole, until it fills an epoch."""
    return images * -(-EPOCH_IMAGES // images)


def variation_for(framing: Framing) -> Variation:
    def vary(ink: Tensor, done: float) -> Tensor:
        is_ink = framing.content == "ink"
        varied = (
            DISTORTIONS(ink, framing.size / 28 * (1 - done**2 / 2)) if is_ink else slightly_turned(ink, done)
        )
        varied[::4] = ink[::4]  # Warping blurs, so some stay as sharp as the front end makes them.
        return varied

    return vary


def adapt(
    network: nn.Module,
    ink: Tensor,
    truth: Tensor,
    base: ModelRecord,
    remember: bool,
    schedule: Schedule,
    seed: int,
    checkpoint: Path,
    held_out_error: HeldOutError,
) -> None:
    """With `remember`, it also learns to keep its old answers on odd shapes, which guards its rejection."""
    before = copy.deepcopy(network).eval()
    vary, temperature = variation_for(base.framing), base.calibration.temperature

    def batch_loss(batch: Tensor, done: float) -> Tensor:
        network.eval()  # A few images must not replace the batch statistics of many.
        batch = batch % len(ink)
        distorted = vary(ink[batch], done)
        loss = F.cross_entropy(
            network(distorted) / temperature, truth[batch], label_smoothing=LABEL_SMOOTHING
        )
        if remember:
            shapes = odd_shapes(distorted)
            with torch.no_grad():
                old_answers = (before(shapes) / temperature).softmax(1)
            loss = loss + F.cross_entropy(network(shapes) / temperature, old_answers)
        return loss

    fit(network, batch_loss, epoch_length(len(ink)), schedule, seed, checkpoint, held_out_error)
