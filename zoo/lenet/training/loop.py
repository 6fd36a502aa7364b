"""The training loop. An interrupted run resumes and ends with the weights of an uninterrupted one."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import torch
from torch import Tensor, nn
from tqdm import tqdm

from lenet.errors import LenetError
from lenet.training import checkpoints
from lenet.training.history import HeldOutError, History
from lenet.training.muon import Muon

CHECKPOINT_SECONDS = 10
WARM_UP = 0.02

# Takes the indices of a batch and the share of training that is done.
BatchLoss = Callable[[Tensor, float], Tensor]


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int
    learning_rate: float  # the peak; it then falls linearly to zero
    weight_decay: float
    device: str = field(default="cpu", kw_only=True)


def _optimisers(network: nn.Module, schedule: Schedule) -> list[torch.optim.Optimizer]:
    matrices = [weight for weight in network.parameters() if weight.ndim > 1]
    vectors = [weight for weight in network.parameters() if weight.ndim == 1]
    return [
        Muon(matrices, schedule.learning_rate, schedule.weight_decay),
        torch.optim.AdamW(vectors, schedule.learning_rate, weight_decay=0, fused=True),
    ]


@contextmanager
def _training_on(network: nn.Module, device: str) -> Iterator[None]:
    """Batches are made and losses summed on the CPU. Only the network itself moves."""
    with ExitStack() as hooks:
        if device != "cpu":
            hooks.push(network.register_forward_pre_hook(lambda _, given: tuple(x.to(device) for x in given)))
            hooks.push(network.register_forward_hook(lambda _, given, scores: scores.cpu()))
        network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
        try:
            yield
        finally:
            network.to("cpu", memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]


def fit(
    network: nn.Module,
    batch_loss: BatchLoss,
    examples: int,
    schedule: Schedule,
    seed: int,
    checkpoint: Path,
    held_out_error: HeldOutError | None = None,
) -> None:
    """Train `network` in place, from `checkpoint` if there is one."""
    with _training_on(network, schedule.device):
        optimisers = _optimisers(network, schedule)
        history = History(network, checkpoint, held_out_error)
        parts: checkpoints.Parts = [network, *optimisers, history]
        steps_per_epoch = math.ceil(examples / schedule.batch_size)
        steps = schedule.epochs * steps_per_epoch
        first = checkpoints.restore(checkpoint, parts)
        saved_at, recent_loss = time.monotonic(), 0.0

        with tqdm(total=steps, initial=first, desc=checkpoint.stem, unit="batch", mininterval=1) as progress:
            for step in range(first, steps):
                epoch, position = divmod(step, steps_per_epoch)
                # All randomness follows from the seed and the step, so a checkpoint need not hold any.
                if position == 0 or step == first:
                    shuffler = torch.Generator().manual_seed(seed * 1_000_003 + epoch)
                    batches = torch.randperm(examples, generator=shuffler).tensor_split(steps_per_epoch)
                torch.default_generator.manual_seed(seed * 10_000_019 + step)

                done = (step + 0.5) / steps
                network.zero_grad()
                loss = batch_loss(batches[position], done)
                if not loss.isfinite():
                    raise LenetError("the loss is no longer a number; try a lower learning rate")
                loss.backward()
                for optimiser in optimisers:
                    optimiser.param_groups[0]["lr"] = schedule.learning_rate * min(done / WARM_UP, 1 - done)
                    optimiser.step()

                recent_loss += (loss.item() - recent_loss) / min(step - first + 1, 200)
                progress.set_postfix_str(
                    f"epoch {epoch + 1}/{schedule.epochs}, loss {recent_loss:.4f}", False
                )
                progress.update()
                history.add(loss.item())
                if position + 1 == steps_per_epoch:
                    history.end_epoch()
                if time.monotonic() - saved_at > CHECKPOINT_SECONDS or step + 1 == steps:
                    checkpoints.save(checkpoint, step + 1, parts)
                    saved_at = time.monotonic()
