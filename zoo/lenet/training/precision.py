"""Half precision, for speed in training and for size in the wheel."""

from contextlib import AbstractContextManager

import torch
from torch import nn

from lenet.nets.lenet5_wide import NormalisedConvolution
from lenet.nets.swept_convolution import SweptConvolution


def fast_arithmetic() -> AbstractContextManager[object]:
    """bfloat16 is twice as fast on a processor that has it, and far slower on one that does not."""
    abilities = torch.cpu.get_capabilities()
    return torch.autocast("cpu", enabled=bool(abilities.get("avx512_bf16") or abilities.get("amx_bf16")))


@torch.no_grad()
def round_kernels(network: nn.Module) -> None:
    """To 8 significant bits, which halves their packed size. Normalisation is folded in first, as export
    would fill the low bits again."""
    for layer in network.modules():
        if isinstance(layer, NormalisedConvolution):
            kernels, norm = layer.convolution.weight, layer.normalisation
            assert norm.running_mean is not None and norm.running_var is not None
            gain = norm.weight / (norm.running_var + norm.eps).sqrt()
            kernels.copy_((kernels * gain[:, None, None, None]).bfloat16())
            norm.bias.sub_(gain * norm.running_mean)
            norm.weight.fill_(1)
            norm.running_mean.zero_()
            norm.running_var.fill_(1 - norm.eps)
        elif isinstance(layer, SweptConvolution):
            layer.weight.copy_(layer.weight.bfloat16())
