import csv
import io

import pytest
import torch
from helpers import (
    handwritten,
    handwritten_number,
    labelled_folder,
    run_lenet,
    run_lenet_on_a_full_disk,
    saved,
)
from huggingface_hub import ModelCard

import lenet
from lenet.nets.relabelling import relabel

SIZES = (48, 56, 70, 84, 98)


def test_the_guide_with_new_and_hostile_labels(tmp_path):
    def lenet_says(*arguments):
        done = run_lenet(*arguments, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done

    labels = ["=1+1", "<b>|é", "2"]
    labelled_folder(tmp_path / "scans" / "train", labels, SIZES)
    labelled_folder(tmp_path / "scans" / "held-out", labels, range(100, 120, 2))
    lenet_says(
        "train", "finetune", "--from", "digits", "--data", "scans/train", "-o", "mine/", "--epochs", "3"
    )
    assert (
        "left out 24 images that the model was trained on"
        in lenet_says("eval", "mine", "--data", "scans").stderr
    )
    lenet_says("calibrate", "mine/", "--data", "scans/held-out", "-o", "mine/")
    saved(handwritten(0, 150), tmp_path / "new" / "a.png")
    printed = lenet_says("classify", "new/", "-m", "mine/", "--max-error", "5%", "--csv").stdout
    assert [row["label"] for row in csv.DictReader(io.StringIO(printed))] == ["'=1+1"]

    card = (tmp_path / "mine" / "README.md").read_text(encoding="utf-8")
    assert "<b>" not in card
    assert (ModelCard(card).data.license, "under the MIT" in card) == ("unknown", False)
    assert list(lenet.model_info(tmp_path / "mine").training.models) == ["lenet-deep.photos"]
    assert ModelCard(card).data.eval_results[0].metric_value == 1
    assert lenet.load_torch(tmp_path / "mine")(torch.zeros(1, 1, 28, 28)).shape == (1, 3)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine", "new", "scans"]


def test_some_of_the_same_labels_keep_all_of_them_also_in_place(model_copy, tmp_path):
    scans = labelled_folder(tmp_path / "scans", "01", SIZES)
    lenet.train("finetune", model_copy, base=model_copy, data=scans, epochs=2)
    record = lenet.model_info(model_copy)
    assert (record.name, record.labels, len(record.training_files)) == (
        "lenet5.finetuned",
        tuple("0123456789"),
        16,
    )
    assert [lenet.classify(handwritten(digit), model_copy).best for digit in range(10)] == list(record.labels)
    assert lenet.calibrate(model_copy, scans, model_copy).left_out["trained_on"] == 16


def test_every_model_takes_new_labels_and_keeps_the_old_ones_scores(model_name):
    record, trained = lenet.model_info(model_name), lenet.load_torch(model_name)
    kept = [4, 1]
    network, _ = relabel(trained, record, (record.labels[4], "new", record.labels[1]))
    ink = torch.rand(2, *record.input_shape)
    assert network.eval()(ink).shape == (2, 3)
    torch.testing.assert_close(network(ink)[:, [0, 2]], trained(ink)[:, kept], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(
    ("labels", "sizes", "cause"),
    [
        ("ab", [56], "'a' has 2 usable images"),
        ("a", SIZES, "from 2 to 500 labels"),
        ("0", [56], "to hold one out"),
    ],
)
def test_too_little_data_is_refused_before_training(labels, sizes, cause, tmp_path):
    with pytest.raises(lenet.DataError, match=cause):
        lenet.train("finetune", tmp_path / "mine", data=labelled_folder(tmp_path / "scans", labels, sizes))
    assert [path.name for path in tmp_path.iterdir()] == ["scans"]


def test_a_models_recipe_takes_no_data(tmp_path):
    with pytest.raises(lenet.UsageError, match="use the recipe finetune"):
        lenet.train("lenet5.mnist", tmp_path, data="usps")
    with pytest.raises(lenet.UsageError, match="needs labelled images"):
        lenet.train("finetune", tmp_path)


def test_a_full_disk_at_a_checkpoint_is_one_line(tmp_path):
    done = run_lenet_on_a_full_disk(
        *("train", "finetune", "--data", labelled_folder(tmp_path / "scans", "01", SIZES), "--epochs", "1"),
        cwd=tmp_path,
    )
    assert done.returncode == 1
    assert done.stderr.endswith("training.pt: File too large\n")


def test_symbols_that_come_in_pieces_are_not_rejected_as_several(tmp_path):
    for label in ("17", "40"):
        for size in range(40, 100, 6):
            saved(handwritten_number(label, size), tmp_path / "data" / label / f"{size}.png")
    folder = lenet.train(
        "finetune", tmp_path / "model", base="lenet5-modern", data=tmp_path / "data", epochs=3
    )
    for model in (folder, lenet.export_onnx(folder, tmp_path / "plain.onnx")):
        assert lenet.classify(handwritten_number("17", 73), model, margin=0).label == "17"
