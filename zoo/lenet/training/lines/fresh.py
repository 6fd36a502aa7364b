"""Lines that are composed as training goes on, so that a long run stores none and never runs out."""

from functools import lru_cache

from lenet.synthetic.chance import Chance
from lenet.training.lines.bundles import Bundle, Composer

# Composing a line takes about as long as learning from it. So each is shown twice, this many epochs apart.
REPEAT_AFTER = 4
# What is left over of a width may be one short line, which is too little for batch statistics.
FEWEST_COLUMNS = 128


class FreshLines:
    """Gives each epoch `count` new lines, and those of an earlier epoch again. All follow from the seed."""

    def __init__(self, composer: Composer, count: int, seed: int) -> None:
        self._composer = composer
        self._count = count
        self._seed = seed
        self._new_in = lru_cache(2 * REPEAT_AFTER + 1)(self._compose)

    def _compose(self, stage: str, epoch: int) -> list[Bundle]:
        bundles = self._composer.bundles(self._count, f"{self._seed}/{stage}-{epoch}")
        return [bundle for bundle in bundles if bundle.ink[:, 0].size >= FEWEST_COLUMNS]

    def __call__(self, stage: str, epoch: int) -> list[Bundle]:
        """The epoch's bundles, in a random order."""
        earlier = epoch - REPEAT_AFTER if epoch >= REPEAT_AFTER else epoch
        bundles = self._new_in(stage, earlier) + self._new_in(stage, epoch)
        Chance(f"{self._seed}/{stage}-{epoch}/order").shuffle(bundles)
        return bundles
