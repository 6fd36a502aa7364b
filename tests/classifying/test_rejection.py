import math

import numpy as np
import pytest
from helpers import DIGIT_MODELS

import lenet
from lenet.classifying.judging import judge
from lenet.evaluation.bounds import upper_bound
from lenet.evaluation.calibration import calibrate
from lenet.evaluation.scoring import Scored
from lenet.inference.rejection import BLANK, REASONS, least_margin


def test_the_rules_in_their_order():
    scores = np.array([[5, 1, 0], [5, 1, 0], [1, 2, 2.5], [3, 2.5, 0], [3, 0, 2.5]], np.float32)
    verdicts = judge(scores, np.array([0, BLANK, 0, 0, 0]), labels=2, temperature=2, least=1)
    assert [REASONS[code] for code in verdicts.reject] == [
        None,
        "blank",
        "not-a-character",
        "ambiguous",
        "ambiguous",
    ]
    assert verdicts.best.tolist() == [0, 0, 1, 0, 0]
    assert verdicts.margin.tolist() == [4, 0, 0.5, 0.5, 0.5]
    assert verdicts.confidence[0] == pytest.approx(1 / (1 + math.exp(-2) + math.exp(-2.5)))


@pytest.mark.parametrize(("images", "limit"), [(299, 0.01), (598, 0.005), (2995, 0.001)])
def test_the_fewest_flawless_images_that_support_a_limit(images, limit):
    assert upper_bound(0, images) <= limit < upper_bound(0, images - 1)


@pytest.mark.parametrize(("wrong", "total"), [(1, 10), (7, 400), (39, 40)])
def test_the_bound_leaves_five_percent_in_the_binomial_tail(wrong, total):
    rate = upper_bound(wrong, total)
    tail = sum(math.comb(total, k) * rate**k * (1 - rate) ** (total - k) for k in range(wrong + 1))
    assert tail == pytest.approx(0.05)


def simulated(count, temperature, seed):
    """Scores whose softmax at `temperature` is the true chance of each label."""
    generator = np.random.default_rng(seed)
    logits = generator.normal(0, 12, (count, 5))
    truth = (logits + generator.gumbel(size=logits.shape)).argmax(1)
    return Scored("simulated", 5, truth, (logits * temperature).astype(np.float32), np.zeros(count, int))


def test_calibration_finds_the_temperature():
    assert calibrate(simulated(5000, temperature=7, seed=0)).temperature == pytest.approx(7, rel=0.1)


def test_a_chosen_margin_keeps_its_limit_on_fresh_images():
    margin = least_margin(calibrate(simulated(5000, 1, seed=1)), max_error=0.02, margin=None, reject=True)
    fresh = simulated(100_000, 1, seed=2)
    verdicts = fresh.judge(least_margin=margin)
    wrong = verdicts.best != fresh.truth
    assert 0.005 < wrong[verdicts.reject == 0].mean() <= 0.02 < wrong.mean()


@pytest.mark.parametrize("model_name", DIGIT_MODELS)
def test_the_limit_that_the_message_names_is_accepted(model_name):
    with pytest.raises(lenet.UsageError) as refusal:
        lenet.Classifier(model_name, max_error=1e-6)
    tightest = round(float(str(refusal.value).split()[-1].rstrip("%")) / 100, 12)
    assert lenet.Classifier(model_name, max_error=tightest).name == model_name
    with pytest.raises(lenet.UsageError):
        lenet.Classifier(model_name, max_error=tightest - 1e-4)
