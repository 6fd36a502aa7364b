"""`lenet export`, and exported files in the place of a model's name."""

import json
from dataclasses import asdict

import numpy as np
import onnx
import pytest
from helpers import SAMPLE, blank, handwritten, json_lines, run_lenet, saved, typed

import lenet
from lenet.images.decoding import decode
from lenet.inference.runtime import open_session
from lenet.models.opening import open_model
from lenet.nets.codes import PRINTABLE

LABELS = {
    "ascii": PRINTABLE,
    "cifar10": ("airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"),
    "norb": ("animal", "human", "plane", "truck", "car"),
}
CODES = {None: 0, "blank": 1, "not-a-character": 2, "ambiguous": 3}


@pytest.fixture
def images(tmp_path):
    pictures = [blank(), typed("42"), typed("K"), *map(handwritten, range(10))]
    return [SAMPLE, *(saved(picture, tmp_path / f"{number}.png") for number, picture in enumerate(pictures))]


RULES = ([], ["--no-reject"], ["--margin", "1000"], ["--max-error", "2%"])


@pytest.mark.parametrize("rule", RULES, ids=str)
@pytest.mark.parametrize("name", ["digits", "lenet5"])
def test_the_one_file_export_gives_the_commands_answers(name, images, rule, tmp_path):
    path = tmp_path / "one.onnx"
    assert run_lenet("export", name, "-o", path, "--image-input", *rule).returncode == 0
    answers = json_lines(run_lenet("classify", *images, "-m", name, "--json", *rule))
    assert_the_file_answers(path, name, images, answers)


def test_every_models_one_file_gives_the_librarys_answers(model_name, images, tmp_path):
    path = lenet.export_onnx(model_name, tmp_path / "one.onnx", image_input=True)
    answers = map(asdict, lenet.Classifier(model_name).classify_many(images))
    assert_the_file_answers(path, model_name, images, answers)


def assert_the_file_answers(path, model_name, images, answers):
    session, labels = open_session(path.read_bytes()), lenet.model_info(model_name).labels
    assert [end.name for end in session.get_outputs()] == [
        "scores",
        "class_index",
        "confidence",
        "margin",
        "reject",
    ]
    for image, answer in zip(images, answers, strict=True):
        scores, index, confidence, margin, reject = session.run(None, {"image": decode(image)})
        assert reject.tolist() == [CODES[answer["reject"]]]
        if image.name != "0.png":  # A blank page's scores follow from rounding noise.
            assert labels[index.item()] == answer["best"]
            assert scores[0].tolist() == pytest.approx(list(answer["scores"].values()), abs=0.05)
            assert margin.tolist() == pytest.approx([answer["margin"]], abs=0.05)
            assert confidence.tolist() == pytest.approx([answer["confidence"]], abs=2e-3)
        elif reject.item() == CODES["blank"]:
            assert (confidence.tolist(), margin.tolist()) == ([0], [0])


def test_the_test_images_reach_every_reject_code(images):
    reasons = {
        result.reject
        for margin in (0, 1000)
        for result in lenet.Classifier(margin=margin).classify_many(images)
    }
    assert reasons == set(CODES)


@pytest.mark.parametrize("image_input", [False, True])
def test_an_exported_file_works_as_a_model(model_name, images, image_input, tmp_path):
    path = lenet.export_onnx(model_name, tmp_path / "model.onnx", image_input=image_input)
    batch = images * 4
    for original, copy in zip(
        *(lenet.Classifier(model).classify_many(batch) for model in (model_name, path)), strict=True
    ):
        assert (copy.model, copy.label, copy.reject) == (original.model, original.label, original.reject)
    assert lenet.model_info(path).layers == lenet.model_info(model_name).layers


def test_a_one_file_export_keeps_its_rule_as_a_model(tmp_path):
    path = lenet.export_onnx("digits", tmp_path / "one.onnx", image_input=True, margin=1000)
    assert lenet.classify(SAMPLE, path).reject == "ambiguous"
    again = lenet.export_onnx(path, tmp_path / "again.onnx", image_input=True, margin=np.float32(1))
    assert lenet.classify(SAMPLE, again).reject is None


def test_an_exported_file_with_ruined_weights_is_refused(tmp_path):
    path = lenet.export_onnx("lenet5", tmp_path / "plain.onnx")
    content = path.read_bytes()
    path.write_bytes(content[:100_000] + b"\xff" * 4000 + content[104_000:])
    with pytest.raises(lenet.ModelError, match="not numbers"):
        lenet.Classifier(path)


def test_export_writes_through_a_link(tmp_path):
    (tmp_path / "link.onnx").symlink_to("real.onnx")
    lenet.export_onnx("lenet5", tmp_path / "link.onnx")
    assert (tmp_path / "link.onnx").is_symlink()
    assert (
        onnx.load(tmp_path / "real.onnx").graph == onnx.load_from_string(open_model("lenet5").network).graph
    )


def test_the_plain_export_is_the_shipped_graph_and_stands_alone(model_name, tmp_path):
    path = lenet.export_onnx(model_name, tmp_path / "new" / "plain.onnx")
    assert onnx.load(path).graph == onnx.load_from_string(open_model(model_name).network).graph
    metadata = {entry.key: json.loads(entry.value) for entry in onnx.load(path).metadata_props}
    assert metadata["labels"] == list(LABELS.get(tag := model_name.partition(".")[2], "0123456789"))
    assert ("0 for black" if tag in ("camera", "cifar10", "norb") else "0 for paper") in metadata["input"]
    assert metadata["frontend_version"] == lenet.model_info(model_name).frontend_version
    assert metadata["calibration"]["temperature"] == lenet.model_info(model_name).calibration.temperature


def test_a_reject_rule_needs_image_input(tmp_path):
    done = run_lenet("export", "digits", "-o", tmp_path / "plain.onnx", "--margin", "1")
    assert done.returncode == 2
    assert "image-input" in done.stderr
    assert not list(tmp_path.iterdir())


def test_export_never_overwrites_a_model_folders_file(model_copy):
    with pytest.raises(lenet.UsageError, match="part of a model"):
        lenet.export_onnx("digits", model_copy / "model.onnx")
    assert lenet.classify(handwritten(2), model_copy).label == "2"


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(lenet.LenetError, match="cannot write"):
        lenet.export_onnx("digits", tmp_path / "folder")
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]


@pytest.mark.parametrize("name", ["d.lite", "d.PT", "d.mlmodel", "newdir/"])
def test_export_refuses_a_name_that_promises_something_else(name, tmp_path):
    done = run_lenet("export", "digits", "-o", name, cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n"), list(tmp_path.iterdir())) == (2, 1, [])


@pytest.mark.parametrize("name", ["d", "d.bin", "lenet5.mnist-tuned"])
def test_any_other_name_gets_onnx(name, tmp_path):
    assert lenet.classify(SAMPLE, lenet.export_onnx("digits", tmp_path / name)).label == "7"


def test_a_plain_export_borrows_only_the_front_end_of_its_version(tmp_path):
    graph = onnx.load(path := lenet.export_onnx("lenet5", tmp_path / "plain.onnx"))
    next(each for each in graph.metadata_props if each.key == "frontend_version").value = "99"
    onnx.save(graph, path)
    with pytest.raises(lenet.ModelError, match="front end of version 99"):
        lenet.Classifier(path)


def test_grouped_units_are_not_taken_for_subsampling(tmp_path):
    with pytest.raises(lenet.UsageError, match="has none"):
        lenet.export_onnx("tree3.cifar10", tmp_path / "tree.onnx", functions=True)
