"""The boosted net's mean cost and error on MNIST's test digits, when a confident first net skips the others.

Neither paper gives its threshold, so each row sends a fixed share of the digits on.

python -m benchmarks boosting
"""

import torch

import lenet
from benchmarks.common import save
from lenet.data.mnist import load_mnist_ink
from lenet.nets.lenet4 import BoostedLeNet4

SHARES = (0, 0.02, 0.05, 0.1, 0.375, 1)  # 0.375 makes the paper's mean cost of 1.75 nets.


@torch.no_grad()
def main() -> None:
    network = lenet.load_torch("lenet4-boosted.mnist")
    assert isinstance(network, BoostedLeNet4)
    ink, digits = map(torch.from_numpy, load_mnist_ink("test"))
    first, all_three = (
        torch.cat([net(batch) for batch in ink.split(250)]) for net in (network.first, network)
    )
    least_sure_first = first.topk(2).values.diff().abs()[:, 0].argsort()
    rows = []
    for share in SHARES:
        scores, unsure = first.clone(), least_sure_first[: round(share * len(ink))]
        scores[unsure] = all_three[unsure]
        error = int((scores.argmax(1) != digits).sum()) / len(ink)
        rows.append({"share": share, "nets": 1 + 2 * share, "error": error})
    save("claims_boosting", {"rows": rows})


if __name__ == "__main__":
    main()
