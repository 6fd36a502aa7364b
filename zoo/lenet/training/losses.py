"""The 1998 paper's training criterion."""

import torch
from torch import Tensor
from torch.nn import functional as F

# The penalties of ten digits run into the hundreds. Unsoftened, the classes would hardly ever compete.
PENALTY_SCALE = 20.0


def map_loss(penalties: Tensor, labels: Tensor, rubbish_penalty: float) -> Tensor:
    """Equation 9: the right class's penalty plus log(exp(-j) + sum exp(-y)), where j is `rubbish_penalty`.

    The rubbish term competes like a class of fixed penalty, so the right penalty must fall below j.
    """
    with_rubbish = F.pad(penalties, (0, 1), value=rubbish_penalty)
    right = penalties.gather(1, labels[:, None])[:, 0]
    return (right + torch.logsumexp(-with_rubbish, dim=1)).mean()
