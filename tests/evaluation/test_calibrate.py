import shutil
from functools import cache

import numpy as np
import pytest
from helpers import SAMPLE, blank, labelled_folder, run_lenet, saved

import lenet
from lenet.evaluation.guarantee import Answers, answers_needed, error_reject_table
from lenet.models.record import Calibration


def calibration_of(answers):
    return Calibration("simulated", len(answers.margins), 1, 1, error_reject_table(answers))


def flawless(count):
    return Answers(np.linspace(1, 9, count, dtype=np.float32), np.zeros(count, bool))


@pytest.mark.parametrize(("images", "limit"), [(59, 0.05), (299, 0.01), (598, 0.005), (2995, 0.001)])
def test_flawless_images_support_the_documented_limits_and_no_fewer_do(images, limit):
    assert calibration_of(flawless(images)).threshold_for(limit).accepted == images
    assert calibration_of(flawless(images - 1)).threshold_for(limit) is None
    assert answers_needed(flawless(20), limit) == images


def falling(margin):
    return 0.3 * np.exp(-4 * margin)


def just_too_high(margin):
    return np.full_like(margin, 0.052)


@cache
def hundred_calibrations(chance_of_error):
    """How many support a limit of 5%, and how many of those break it."""
    generator, everywhere, broken, supported = np.random.default_rng(0), np.linspace(0, 1, 2001), 0, 0
    for _ in range(100):
        margins = generator.random(500, np.float32)
        row = calibration_of(
            Answers(margins, generator.random(500) < chance_of_error(margins))
        ).threshold_for(0.05)
        supported += row is not None
        broken += row is not None and chance_of_error(everywhere[everywhere >= row.margin]).mean() > 0.05
    return supported, broken


@pytest.mark.parametrize("chance_of_error", [falling, just_too_high])
def test_the_limit_holds_in_95_of_100_calibrations(chance_of_error):
    assert hundred_calibrations(chance_of_error)[1] <= 5


@pytest.mark.xfail(strict=True, reason="the fixed sequence of tests stops too early: 84 are supported")
def test_most_calibrations_support_a_limit_that_can_be_kept():
    assert hundred_calibrations(falling)[0] > 85


def test_more_images_do_not_help_where_the_surest_answers_err():
    assert answers_needed(Answers(flawless(300).margins, np.arange(300) % 10 == 9), 0.05) is None


def test_calibrating_in_place(model_copy, tmp_path):
    scans = labelled_folder(tmp_path / "scans", sizes=(56, 70, 84))
    shutil.copy(scans / "3" / "56-0.png", scans / "3" / "copy.png")
    (model_copy / "notes.txt").write_text("mine")
    done = run_lenet("calibrate", ".", "--data", scans, "-o", ".", cwd=model_copy)
    assert (done.returncode, done.stderr) == (0, "lenet: left out 1 images that repeat an earlier one\n")
    assert "support is 4.88%.\nFor 2%, add about 89 more" in done.stdout
    assert (model_copy / "notes.txt").read_text() == "mine"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["my-model", "scans"]
    record = lenet.model_info(model_copy)
    assert record.calibration.images == 60
    assert record.calibration == lenet.model_info(model_copy / "model.onnx").calibration
    assert str(tmp_path) not in (model_copy / "README.md").read_text()
    assert lenet.classify(SAMPLE, model_copy, max_error=0.05).confidence < 1
    with pytest.raises(lenet.UsageError, match=r"4\.88%"):
        lenet.Classifier(model_copy, max_error=0.01)


def test_an_exported_file_can_be_calibrated(tmp_path):
    exported = lenet.export_onnx("digits", tmp_path / "one.onnx", image_input=True)
    folder = lenet.calibrate(exported, labelled_folder(tmp_path / "scans"), tmp_path / "mine").path
    assert lenet.classify(SAMPLE, folder).best == "7"
    with pytest.raises(lenet.ModelError, match="no PyTorch weights"):
        lenet.load_torch(folder)


def test_blank_images_calibrate_nothing(tmp_path):
    saved(blank(), tmp_path / "scans" / "3" / "a.png")
    with pytest.raises(lenet.DataError, match="cannot calibrate"):
        lenet.calibrate("digits", tmp_path / "scans", tmp_path / "mine")


def test_calibrating_on_the_test_set_keeps_the_cards_own_figure(data_set, tmp_path):
    data_set("usps")
    results = lenet.model_info(lenet.calibrate("lenet1.usps", "usps", tmp_path / "mine").path).results
    assert results[0] == lenet.model_info("lenet1.usps").results[0]
    assert results[-1].data == "USPS test set, through the front end"
