"""NORB's images are not to be had, so the recipe runs on files that these tests write in its format."""

import gzip
import hashlib
import struct
from dataclasses import replace

import numpy as np
import pytest
import torch
from helpers import SAMPLE, json_lines, run_lenet

import lenet
from lenet.data import norb
from lenet.inference.runtime import NetworkSession
from lenet.models.names import shipped_networks
from lenet.training.recipes.norb import NorbRecipe, untrained_record


def test_counts():
    record = untrained_record()
    assert [(row.parameters, row.connections) for row in record.layers] == [
        (308, 2_606_912), (16, 71_944), (3480, 1_127_520), (48, 8640), (86_500, 86_500), (505, 505),
    ]  # fmt: skip
    assert record.parameters == 90_857


def test_it_ships_as_a_config_alone():
    (config,) = shipped_networks()["lenet7"].iterdir()
    assert config.read_text() == untrained_record().to_json()


def test_the_commands_say_that_it_has_no_weights(tmp_path):
    assert [item["name"] for item in json_lines(run_lenet("list", "--json")) if item["path"] is None] == [
        "lenet7"
    ]
    assert "no weights" in run_lenet("list").stdout
    assert "90,857" in run_lenet("info", "lenet7").stdout
    for arguments in (
        ["classify", SAMPLE, "-m", "lenet7"],
        ["export", "lenet7", "-o", tmp_path / "out.onnx"],
    ):
        done = run_lenet(*arguments)
        assert done.returncode == 2
        assert "has no weights" in done.stderr


def test_the_real_label_file(data_set):
    data_set("smallnorb")
    assert np.bincount(norb.read_matrix("train", "cat")).tolist() == [4860] * 5


def matrix_file(values, magic):
    sizes = [*values.shape, 1, 1][: max(values.ndim, 3)]
    return struct.pack(f"<{2 + len(sizes)}i", magic, values.ndim, *sizes) + values.tobytes()


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Each class is a bright band at its own height, in noise."""
    generator, classes = np.random.default_rng(0), np.arange(200, dtype="<i4") % 5
    (tmp_path / "smallnorb").mkdir()
    for split, stem in norb.STEMS.items():
        pairs = generator.integers(80, 140, (200, 2, 96, 96), np.uint8)
        for pair, number in zip(pairs, classes, strict=True):
            pair[:, 10 + 15 * number : 25 + 15 * number] += 110
        for kind, content in (
            ("dat", matrix_file(pairs, 0x1E3D4C55)),
            ("cat", matrix_file(classes, 0x1E3D4C54)),
        ):
            (tmp_path / "smallnorb" / f"{stem}-{kind}.mat.gz").write_bytes(gzip.compress(content, 1))
            monkeypatch.setitem(norb.MD5, (split, kind), hashlib.md5(content).hexdigest())
    monkeypatch.setenv("LENET_DATA", str(tmp_path))


def test_the_recipe_learns_and_its_export_agrees_with_pytorch(stand_in, tmp_path, monkeypatch):
    # The real rates fall too soon for 200 patterns a pass.
    monkeypatch.setattr(NorbRecipe, "schedule", replace(NorbRecipe.schedule, rates=(5e-3,), dampings=(0.5,)))
    folder = lenet.train("lenet7", tmp_path / "model", epochs=6)
    assert lenet.model_info(folder).test_error < 0.1
    session = NetworkSession(lenet.export_onnx(folder, tmp_path / "out.onnx").read_bytes())
    for pairs in (norb.load_norb("test")[0][:1], np.random.default_rng(0).random((3, 2, 96, 96), np.float32)):
        expected = lenet.load_torch(folder)(torch.from_numpy(pairs)).detach().numpy()
        np.testing.assert_allclose(session(pairs), expected, atol=1e-4 * np.abs(expected).max())
    with pytest.raises(lenet.UsageError, match="does not read characters"):
        lenet.Classifier(folder)
