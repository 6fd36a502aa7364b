"""The 1998 paper's figure 10: the share of MNIST's test digits to reject so that 0.5% of the rest are wrong.

As in the paper, the threshold is found on the test set itself. No shipped threshold comes from here.

python -m benchmarks rejection
"""

import numpy as np

import lenet
from benchmarks.common import save
from lenet.classifying.sessions import open_sessions
from lenet.data.mnist import load_mnist_ink
from lenet.evaluation.scoring import Scored, Scorer
from lenet.models.opening import open_model

TARGET_ERROR = 0.005
PAPER = {"lenet1.mnist": 0.037, "lenet4.mnist": 0.018, "lenet4-boosted.mnist": 0.005}


def scored_by(name: str) -> Scored:
    return Scorer(*open_sessions(open_model(name)), labels=10).score_ink("MNIST", *load_mnist_ink("test"))


def rejected_share(scored: Scored) -> float:
    verdicts = scored.judge()
    wrong = (verdicts.best != scored.truth)[np.argsort(-verdicts.margin)]
    kept = np.arange(1, len(wrong) + 1)
    return round(1 - int(kept[wrong.cumsum() <= TARGET_ERROR * kept].max()) / len(wrong), 4)


if __name__ == "__main__":
    names = [model.name for model in lenet.list_models() if model.dataset == "mnist"]
    save(
        "claims_rejection",
        {name: {"rejected": rejected_share(scored_by(name)), "paper": PAPER.get(name)} for name in names},
    )
