import numpy as np
import onnx
import pytest
from helpers import MNIST_DIGITS, ROOT, SAMPLE, handwritten, run_lenet

import lenet
from lenet.data.mnist import load_mnist_ink
from lenet.inference.runtime import NetworkSession
from lenet.models.opening import open_model

INK = MNIST_DIGITS[:, None] / np.float32(255)


def shape_of(value):
    return [side.dim_value or side.dim_param for side in value.type.tensor_type.shape.dim]


def test_int8_keeps_every_models_answers(model_name, tmp_path):
    file = lenet.export_onnx(model_name, tmp_path / "small.onnx", int8=True)
    onnx.checker.check_model(file, full_check=True)
    assert onnx.TensorProto.INT8 in {tensor.data_type for tensor in onnx.load(file).graph.initializer}
    whole, small = (list(lenet.Classifier(model).classify_many(MNIST_DIGITS)) for model in (model_name, file))
    accepted = [(before.best, after.best) for before, after in zip(whole, small, strict=True) if before.label]
    assert accepted
    assert all(before == after for before, after in accepted)


def test_int8_lenet5_is_small_and_as_accurate(data_set, tmp_path):
    data_set("mnist")
    file, (ink, digits) = (
        lenet.export_onnx("lenet5", tmp_path / "small.onnx", int8=True),
        load_mnist_ink("test"),
    )
    assert file.stat().st_size <= 80_000
    wrong = (NetworkSession(file.read_bytes())(ink).argmax(1) != digits).sum()
    assert wrong - round(lenet.model_info("lenet5").test_error * len(ink)) <= 5


def test_int8_takes_a_first_releases_folder(tmp_path):
    file = lenet.export_onnx(
        ROOT / "tests/fixtures/format-1", tmp_path / "small.onnx", int8=True, image_input=True
    )
    assert lenet.classify(handwritten(1), file).label == "1"


@pytest.mark.parametrize(
    ("name", "layers"),
    [
        ("lenet5", "C1 Conv, S2 Subsampling, C3 Conv, S4 Subsampling, C5 Gemm, F6 Gemm, OUTPUT EuclideanRBF"),
        ("lenet4", "C1 Conv, S2 Subsampling, C3 Conv, S4 Subsampling, F5 Gemm, OUTPUT Gemm"),
        ("lenet1.mnist", "H1 Conv, H2 Subsampling, H3 Conv, H4 Subsampling, OUTPUT Gemm"),
    ],
)
def test_functions_show_the_papers_layers_and_keep_the_scores(name, layers, tmp_path):
    file = lenet.export_onnx(name, tmp_path / "named.onnx", functions=True)
    graph = onnx.load(file)
    onnx.checker.check_model(graph, full_check=True)
    assert ", ".join(f"{node.name} {node.op_type}" for node in graph.graph.node if node.name) == layers
    expected = NetworkSession(open_model(name).network)(INK)
    np.testing.assert_allclose(NetworkSession(file.read_bytes())(INK), expected, atol=1e-5 * np.ptp(expected))


@pytest.mark.parametrize(
    ("flags", "shape"),
    [
        ("--batch 8", [8, 1, 28, 28]),
        ("--batch 1 --int8", [1, 1, 28, 28]),
        ("--batch 1 --functions", [1, 1, 28, 28]),
        ("--image-input --size 48x64 --int8", [48, 64, 4]),
        ("--image-input --functions --batch 1", ["H", "W", 4]),
    ],
)
def test_options_combine_and_the_file_still_classifies(flags, shape, tmp_path):
    assert run_lenet("export", "lenet5", "-o", tmp_path / "file.onnx", *flags.split()).returncode == 0
    onnx.checker.check_model(tmp_path / "file.onnx", full_check=True)
    assert shape_of(onnx.load(tmp_path / "file.onnx").graph.input[0]) == shape
    assert lenet.classify(SAMPLE, tmp_path / "file.onnx").best == "7"


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"size": (9, 9)}, "needs --image-input"),
        ({"image_input": True, "batch": 2}, "one image a call"),
        ({"image_input": True, "size": (0, 9)}, "from 1 to 8,192"),
        ({"batch": 0}, "from 1 to 65,536"),
        ({"int8": True, "functions": True}, "cannot go with"),
        ({"functions": True}, "has none"),
    ],
)
def test_what_cannot_work_is_refused_with_the_reason(options, reason, tmp_path):
    with pytest.raises(lenet.UsageError, match=reason):
        lenet.export_onnx("digits", tmp_path / "file.onnx", **options)
    assert list(tmp_path.iterdir()) == []


def test_an_exported_file_has_no_ranges_to_quantise_by(tmp_path):
    with pytest.raises(lenet.UsageError, match="activation ranges"):
        lenet.export_onnx(lenet.export_onnx("net5", tmp_path / "a.onnx"), tmp_path / "b.onnx", int8=True)


def test_an_int8_file_is_refused_for_functions(tmp_path):
    small = lenet.export_onnx("lenet5", tmp_path / "small.onnx", int8=True)
    with pytest.raises(lenet.UsageError, match="needs a float network"):
        lenet.export_onnx(small, tmp_path / "named.onnx", functions=True)


def test_an_export_never_replaces_a_scan(tmp_path):
    (scan := tmp_path / "7.png").write_bytes(b"a scan")
    with pytest.raises(lenet.UsageError, match="an image or a table"):
        lenet.export_onnx("lenet5", scan)
    assert scan.read_bytes() == b"a scan"
