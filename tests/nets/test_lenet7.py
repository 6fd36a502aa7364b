import gzip
import hashlib
import struct
import tarfile
from pathlib import Path

import numpy as np
import pytest
from helpers import SAMPLE, run_lenet

import lenet
from lenet.classifying.sessions import FrontEndSession
from lenet.data import norb
from lenet.images.decoding import decode
from lenet.models.opening import open_model

OLD_FOLDER = Path(__file__).parents[1] / "fixtures" / "lenet7-without-weights"


def test_counts():
    record = lenet.model_info("lenet7")
    assert [(row.parameters, row.connections) for row in record.layers] == [
        (308, 2_606_912), (16, 71_944), (3480, 1_127_520), (48, 8640), (86_500, 86_500), (505, 505),
    ]  # fmt: skip
    assert record.parameters == 90_857


def test_the_first_releases_folder_opens_and_says_that_it_has_no_weights(tmp_path):
    assert "90,857" in run_lenet("info", OLD_FOLDER).stdout
    for arguments in (
        ["classify", SAMPLE, "-m", OLD_FOLDER],
        ["export", OLD_FOLDER, "-o", tmp_path / "out.onnx"],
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
def originals(tmp_path, monkeypatch):
    """Noise in the format of NORB's own files, which are not to be had."""
    pairs = np.random.default_rng(0).integers(0, 256, (10, 2, 96, 96), np.uint8)
    classes, toys = np.arange(10, dtype="<i4") % 5, np.arange(40, dtype="<i4").reshape(10, 4) % 10
    (tmp_path / "smallnorb").mkdir()
    for kind, content in (
        ("dat", matrix_file(pairs, 0x1E3D4C55)),
        ("cat", matrix_file(classes, 0x1E3D4C54)),
        ("info", matrix_file(toys, 0x1E3D4C54)),
    ):
        (tmp_path / "smallnorb" / f"{norb.STEMS['train']}-{kind}.mat.gz").write_bytes(
            gzip.compress(content, 1)
        )
        monkeypatch.setitem(norb.MD5, ("train", kind), hashlib.md5(content).hexdigest())
    (tmp_path / "smallnorb" / "train-jpeg.tar.gz").touch()
    monkeypatch.setenv("LENET_DATA", str(tmp_path))
    return pairs, classes, toys[:, 0]


def test_the_originals_come_before_the_copy(originals):
    pictures, toys = norb.load_norb("train")
    assert not pictures.is_copy
    for loaded, written in zip((pictures.pixels, pictures.labels, toys), originals, strict=True):
        np.testing.assert_array_equal(loaded, written)


def test_an_image_is_the_two_views_side_by_side(originals):
    pair = originals[0][0]
    levels, _ = FrontEndSession(open_model("lenet7").frontend)(decode(np.hstack(pair)))
    np.testing.assert_allclose(levels, pair / 255, atol=1e-4)


def test_a_damaged_image_in_the_copy_names_its_archive(tmp_path, monkeypatch):
    (tmp_path / "smallnorb").mkdir()
    with tarfile.open(tmp_path / "smallnorb" / "train-jpeg.tar.gz", "w:gz") as archive:
        archive.addfile(tarfile.TarInfo("0_car_4_lt.jpg"))
    monkeypatch.setenv("LENET_DATA", str(tmp_path))
    with pytest.raises(lenet.DataError, match=r"train-jpeg\.tar\.gz is damaged"):
        norb.load_norb("train")
