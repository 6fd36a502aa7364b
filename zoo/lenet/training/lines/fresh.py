"""Lines that are composed as training goes on, so that a long run stores none and never runs out."""

import itertools
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import torch
from torch.utils.data import DataLoader, Dataset

from lenet.synthetic.chance import Chance
from lenet.training.lines.bundles import Bundle, Composer

# Composing a line takes about as long as learning from it. So each is shown twice, this many epochs apart.
REPEAT_AFTER = 4
# What is left over of a width may be one short line, which is too little for batch statistics.
FEWEST_COLUMNS = 128


@dataclass(frozen=True)
class _NewLines(Dataset[list[Bundle]]):
    """The `count` new lines of each epoch. They follow from the `name` and the epoch's number."""

    composer: Composer
    count: int
    name: str

    def __getitem__(self, epoch: int) -> list[Bundle]:
        bundles = self.composer.bundles(self.count, f"{self.name}-{epoch}")
        return [bundle for bundle in bundles if bundle.ink[:, 0].size >= FEWEST_COLUMNS]

    def starting_at(self, epoch: int) -> Iterator[list[Bundle]]:
        """Those of each epoch in turn. A second process composes the next while the network learns."""
        loader = DataLoader(
            self,
            batch_size=None,
            sampler=itertools.count(epoch),
            num_workers=1,
            prefetch_factor=1,
            collate_fn=list,
            generator=torch.Generator(),  # Drawing from the global one would change a resumed run's weights.
        )
        return iter(loader)


class FreshLines:
    """Gives each epoch `count` new lines, and those of an earlier epoch again. All follow from the seed."""

    def __init__(self, composer_for: Callable[[str], Composer], count: int, seed: int) -> None:
        self._composer_for = composer_for  # takes a stage's name
        self._count = count
        self._seed = seed
        self._expected: tuple[str, int] | None = None  # the stage and the epoch that `_upcoming` gives next
        self._upcoming: Iterator[list[Bundle]] = iter(())
        self._recent: deque[list[Bundle]] = deque(maxlen=REPEAT_AFTER + 1)  # the new lines of the last epochs

    def _start_at(self, stage: str, epoch: int) -> None:
        """Starts composing for a new stage, or for a run that resumes within one."""
        first = max(epoch - REPEAT_AFTER, 0)
        new_lines = _NewLines(self._composer_for(stage), self._count, f"{self._seed}/{stage}")
        self._upcoming = new_lines.starting_at(first)
        self._recent.extend(itertools.islice(self._upcoming, epoch - first))

    def __call__(self, stage: str, epoch: int) -> list[Bundle]:
        """The epoch's bundles, in a random order."""
        if (stage, epoch) != self._expected:
            self._start_at(stage, epoch)
        self._expected = stage, epoch + 1
        new = next(self._upcoming)
        self._recent.append(new)
        # A stage's first epochs have no earlier lines, and show their own twice.
        earlier = self._recent[0] if epoch >= REPEAT_AFTER else new
        bundles = earlier + new
        Chance(f"{self._seed}/{stage}-{epoch}/order").shuffle(bundles)
        return bundles
