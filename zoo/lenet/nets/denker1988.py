"""A reconstruction of Denker et al. (1988): fixed image processing, then a small trained network."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.nets.architectures import architecture
from lenet.nets.denker_templates import Template, feature_templates, thinning_templates
from lenet.nets.layers import Convolution
from lenet.nets.paper_network import PaperNetwork
from lenet.nets.viewport import positions

SIDE, HEIGHT, WIDTH = 16, 32, 20
INK_THRESHOLD = 0.4
THINNING_ROUNDS = 3
BLOCK_GAIN = 12.0  # Ten firings fill a block of 120 cells.


class Deskew(nn.Module):
    """One resampling to 32x20 that shears the digit upright and squeezes it if wide, then a threshold."""

    def forward(self, ink: Tensor) -> Tensor:
        share = ink / (ink.sum((2, 3), keepdim=True) + 1e-3)

        def mean(values: Tensor) -> Tensor:
            return (share * values).sum((2, 3), keepdim=True)

        x = positions(SIDE, ink.device)
        y = x[:, None]
        centre_x, centre_y = mean(x), mean(y)
        shear = mean((x - centre_x) * (y - centre_y)) / (mean((y - centre_y) * (y - centre_y)) + 1e-3)
        upright = x - centre_x - shear * (y - centre_y)
        step = (mean(upright * upright).sqrt() * (4 / WIDTH)).clamp(min=SIDE / HEIGHT)

        rows = positions(HEIGHT, ink.device)[:, None] * (SIDE / HEIGHT)
        columns = centre_x + shear * (rows - centre_y) + step * (positions(WIDTH, ink.device) - WIDTH / 2)
        tall = (1 - (rows - x).abs()).relu() @ ink
        weights = (1 - (columns.permute(0, 2, 3, 1) - x).abs()).relu()  # [N, 32, 20, 16]
        resampled = (weights * tall.transpose(1, 2)).sum(3)
        return (resampled[:, None] > INK_THRESHOLD).float()


class Matcher(nn.Module):
    """1 where a template fires on a binary image, in a map for each template."""

    cells: Tensor
    offsets: Tensor

    def __init__(self, templates: list[Template]) -> None:
        super().__init__()
        self.register_buffer(
            "cells", torch.stack([each.cells for each in templates])[:, None], persistent=False
        )
        self.register_buffer(
            "offsets", torch.tensor([1.0 - each.threshold for each in templates]), persistent=False
        )

    def forward(self, image: Tensor) -> Tensor:
        # Scores are whole numbers, so clipping is an exact threshold.
        return F.conv2d(image, self.cells, self.offsets, padding=self.cells.shape[2] // 2).clamp(0.0, 1.0)


class Thinning(nn.Module):
    """Peels one edge at a time, so that a stroke two pixels wide keeps one."""

    def __init__(self) -> None:
        super().__init__()
        self.edges = nn.ModuleList(
            Matcher([Template(each.cells.rot90(turns), each.threshold) for each in thinning_templates()])
            for turns in (0, 2, 1, 3)
        )

    def forward(self, image: Tensor) -> Tensor:
        for edge in list(self.edges) * THINNING_ROUNDS:
            image = image - edge(image).sum(1, keepdim=True)
        return image


class Features(nn.Module):
    """49 templates, merged by OR into 18 maps, each coarsened to 5x3."""

    merges: Tensor

    def __init__(self) -> None:
        super().__init__()
        groups = feature_templates()
        self.templates = Matcher([template for group in groups for template in group])
        owners = torch.tensor([number for number, group in enumerate(groups) for _ in group])
        self.register_buffer(
            "merges", F.one_hot(owners).T.float()[:, :, None, None].contiguous(), persistent=False
        )

    def forward(self, skeleton: Tensor) -> Tensor:
        maps = F.conv2d(self.templates(skeleton), self.merges).clamp(0.0, 1.0)
        # Overlapping blocks, so that a feature on a border counts for both sides.
        blocks = F.avg_pool2d(maps, (12, 10), stride=(6, 5), padding=(2, 0))
        return (blocks * BLOCK_GAIN).clamp(0.0, 1.0).reshape(-1, 270, 1, 1)


@architecture("denker1988")
class Denker1988(PaperNetwork):
    def __init__(self, classes: int = 10) -> None:
        super().__init__(
            nn.Sequential(Deskew(), Thinning(), Features()),  # 18x5x3
            HIDDEN=Convolution(270, 40, size=1),
            OUTPUT=Convolution(40, classes, size=1),
        )
