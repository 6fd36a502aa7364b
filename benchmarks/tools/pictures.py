"""Draws the learned kernels and the RBF codes for docs/results/family.md.

python -m benchmarks pictures
"""

import torch
from PIL import Image, ImageDraw, ImageFont
from torch import Tensor

import lenet
from benchmarks.common import PICTURES
from lenet.data.mnist import load_mnist_ink
from lenet.nets.codes import digit_codes

LABEL_WIDTH, GAP, ZOOM = 190, 8, 9


def draw(rows: dict[str, Tensor], name: str) -> None:
    """Each row is pictures [N, H, W]. Positive is dark, and each picture has its own scale."""
    width = LABEL_WIDTH + max(len(row) * (row.shape[2] * ZOOM + GAP) for row in rows.values())
    sheet = Image.new("L", (width, GAP + sum(row.shape[1] * ZOOM + GAP for row in rows.values())), 255)
    top = GAP
    for label, row in rows.items():
        height = row.shape[1] * ZOOM
        ImageDraw.Draw(sheet).text((GAP, top + height / 2), label, 0, ImageFont.load_default(14), anchor="lm")
        for place, picture in enumerate(row.detach()):
            grey = Image.fromarray((120 - 115 * picture / picture.abs().max()).byte().numpy())
            large = grey.resize((grey.width * ZOOM, height), Image.Resampling.NEAREST)
            sheet.paste(large, (LABEL_WIDTH + place * (large.width + GAP), top))
        top += height + GAP
    sheet.save(PICTURES / f"{name}.png")


def f6_states() -> Tensor:
    """What F6 draws for the first training image of each digit."""
    ink, digits = load_mnist_ink("train")
    network, seen = lenet.load_torch("lenet5.mnist"), []
    network.get_submodule("OUTPUT").register_forward_pre_hook(lambda layer, inputs: seen.append(inputs[0]))
    network(torch.from_numpy(ink[[digits.tolist().index(digit) for digit in range(10)]]))
    return torch.Tensor(seen[0]).view(10, 12, 7)


if __name__ == "__main__":
    names = ("lenet1989.usps", "lenet1.usps", "lenet4.mnist", "lenet5.mnist", "lenet5.mnist-tuned")
    draw({name: next(lenet.load_torch(name).parameters())[:, 0] for name in names}, "kernels")
    draw({"the fixed codes": digit_codes(), "F6, shown each digit": f6_states()}, "codes")
