"""The public sets whose images are whole pictures, and not characters to be found and framed."""

from collections.abc import Callable
from dataclasses import dataclass

from lenet.data import cifar10, fashion_mnist, norb
from lenet.data.sources import Pictures, Split
from lenet.models import credits
from lenet.models.record import Credit, Framing


@dataclass(frozen=True)
class PictureSet:
    title: str
    credit: Credit
    classes: tuple[str, ...]
    framing: Framing
    load: Callable[[Split], Pictures]

    def title_of(self, pictures: Pictures, part: str) -> str:
        return f"{self.title} {part}{', as a JPEG copy' * pictures.is_copy}"


PICTURE_SETS = {
    "cifar10": PictureSet(
        "CIFAR-10", credits.CIFAR10, cifar10.CLASSES, Framing.whole(32, "colour"), cifar10.load_cifar10
    ),
    "fashion-mnist": PictureSet(
        "Fashion-MNIST",
        credits.FASHION_MNIST,
        fashion_mnist.CLASSES,
        Framing.whole(28, "grey"),
        fashion_mnist.load_fashion_mnist,
    ),
    "norb": PictureSet(
        "small NORB",
        credits.NORB,
        norb.CLASSES,
        Framing.whole(96, "stereo"),
        lambda split: norb.load_norb(split)[0],
    ),
}
