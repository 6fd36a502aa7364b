"""Fine-tuning a reader."""

import shutil

import numpy as np
import pytest
from helpers import blank, handwritten_number, run_lenet, saved, typed
from PIL import ImageDraw

import lenet
from lenet.training.finetuning import readers


def in_a_strange_hand(digits):
    """Its 2 is a triangle, which the shipped reader does not know."""
    line = handwritten_number(digits.replace("2", "1"))
    for place in (place for place, digit in enumerate(digits) if digit == "2"):
        left = 16 + 42 * place
        line.paste(255, (left, 0, left + 40, 56))
        ImageDraw.Draw(line).polygon([(left + 19, 8), (left + 35, 48), (left + 3, 48)], None, 0, 4)
    return line


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("crops"), np.random.default_rng(0)
    numbers = sorted(
        {"".join(random.permutation([*"2", *map(str, random.integers(10, size=3))])) for _ in range(40)}
    )
    for number in numbers:
        saved(in_a_strange_hand(number), folder / f"{number}.png")
    (folder / "labels.csv").write_text("".join(f"{number}.png,{number}\n" for number in numbers))
    return folder / "labels.csv"


@pytest.fixture(autouse=True)
def a_short_rehearsal(monkeypatch):
    monkeypatch.setattr(readers, "SCHEDULE", readers.replace(readers.SCHEDULE, lines=200))


def test_it_learns_a_new_hand_and_keeps_its_skills_and_rejections(table, tmp_path):
    folder = lenet.train("finetune", tmp_path / "mine", base="numbers", data=table, epochs=6)
    after, before = lenet.model_info(folder).results
    assert after.count < before.count / 2
    reader = lenet.Reader(folder, grammar="amount")
    images = in_a_strange_hand("7252"), typed("$3,456.78"), typed("hello"), typed("(436)")
    assert [item.label for item in reader.read_many(images)] == ["7252", "3456.78", None, None]


def test_without_labels_it_promises_nothing(tmp_path):
    for number in range(3050, 3062):
        saved(handwritten_number(str(number)), tmp_path / "crops" / f"{number}.png")
    folder = lenet.train(
        "finetune", tmp_path / "mine", base="numbers", unlabelled=tmp_path / "crops", epochs=1
    )
    record = lenet.model_info(folder)
    assert (record.test_error, record.results) == (None, ())
    assert "model-labelled" in (folder / "README.md").read_text()
    assert lenet.read(typed("8305"), folder)[0].label == "8305"
    with pytest.raises(lenet.UsageError, match="calibrate"):
        lenet.Reader(folder, max_error=0.05)


def test_crops_that_it_cannot_read_teach_nothing(tmp_path):
    saved(blank(), tmp_path / "crops" / "empty.png")
    with pytest.raises(lenet.DataError, match="sure of none"):
        lenet.train("finetune", tmp_path / "mine", base="numbers", unlabelled=tmp_path / "crops")
    assert [each.name for each in tmp_path.iterdir()] == ["crops"]


@pytest.mark.parametrize(
    ("rows", "flags", "status", "cause"),
    [
        (["1"] * 3, ["--from", "numbers"], 1, "10 or more"),
        (["12.5"] * 12, ["--from", "numbers"], 1, "does not fit the grammar"),
        (["1"] * 12, ["--from", "lenet5-segmenter"], 2, "cannot be fine-tuned"),
        (["1"] * 12, ["--grammar", "zip"], 2, "--from numbers"),
    ],
)
def test_unfit_data_is_refused_before_training(table, tmp_path, rows, flags, status, cause):
    crops = shutil.copytree(table.parent, tmp_path / "crops")
    names = sorted(path.name for path in crops.glob("*.png"))
    (crops / "labels.csv").write_text("".join(f"{a},{b}\n" for a, b in zip(names, rows, strict=False)))
    done = run_lenet("train", "finetune", *flags, "--data", crops / "labels.csv", "-o", tmp_path / "mine")
    assert (done.returncode, len(done.stderr.splitlines())) == (status, 1)
    assert cause in done.stderr
