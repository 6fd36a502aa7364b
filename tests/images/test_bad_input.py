import json
import random
import struct
import zlib

import numpy as np
import pytest
from helpers import SAMPLE, encoded, handwritten, heic, json_lines, run_lenet, saved

import lenet


def png_header(width, height):
    """A PNG that states its size and holds no pixels."""
    chunks = (b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0), b"IDAT")
    body = b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + body


def holed(content):
    return content[:100] + b"\xff" * 200 + content[300:]


BAD_FILES = {
    "empty.png": (b"", "empty"),
    "text.png": (b"not a picture", "not an image"),
    "scan.pdf": (encoded(handwritten(3), "PDF"), "a PDF, which only `lenet read`, `table` and `form` take"),
    "cut.png": (encoded(handwritten(3))[:400], "truncated"),
    "cut.jpg": (encoded(handwritten(3), "JPEG")[:900], "truncated"),
    "holed.tiff": (holed(encoded(handwritten(3), "TIFF", compression="tiff_lzw")), "damaged"),
    "cut.heic": (heic(handwritten(3))[:-200], "truncated"),
    "large.png": (png_header(10_000, 10_000), "limit of 80 megapixels"),
    "vast.png": (png_header(100_000, 100_000), "limit of 80 megapixels"),
    "missing.png": (None, "no such file"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_gets_one_line_and_the_rest_is_done(name, tmp_path):
    content, cause = BAD_FILES[name]
    if content is not None:
        (tmp_path / name).write_bytes(content)
    done = run_lenet("classify", tmp_path / name, saved(handwritten(4), tmp_path / "good.png"), "--json")
    bad, good = json_lines(done)
    assert done.returncode == 1
    assert done.stderr == f"lenet: {tmp_path / name}: {bad['error']}\n"
    assert cause in bad["error"]
    assert (bad["label"], good["label"]) == (None, "4")


@pytest.mark.parametrize("image_format", ["PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "PPM", "AVIF"])
@pytest.mark.filterwarnings("ignore")
def test_a_corrupted_file_gives_an_answer_or_an_error_and_never_raises(digits, image_format):
    chance, whole = random.Random(image_format), encoded(handwritten(3, 40), image_format)
    files = [whole[: chance.randrange(len(whole) // 2)] for _ in range(5)]
    for _ in range(20):
        position = chance.randrange(min(len(whole), 200))
        files.append(whole[:position] + chance.randbytes(1) + whole[position + 1 :])
    results = list(digits.classify_many(files))
    assert len(results) == len(files)
    assert all(result.error for result in results[:5])
    assert all((result.error is None) != (result.scores is None) for result in results)


@pytest.mark.parametrize("array", [np.zeros(5), np.zeros((3, 28, 28)), np.zeros((0, 5)), np.array([["a"]])])
def test_an_array_that_is_no_image_is_refused(digits, array):
    with pytest.raises(lenet.ImageError, match=r"array must hold|no pixels"):
        digits.classify(array)


def test_an_unknown_model_gets_the_nearest_names():
    done = run_lenet("classify", SAMPLE, "-m", "lenet5.mnist-tunde")
    assert done.returncode == 2
    assert "the nearest names are lenet5.mnist-tuned" in done.stderr


def edit_config(**changes):
    def edit(folder):
        path = folder / "config.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | changes))

    return edit


DAMAGE = {
    "cannot read config.json": lambda folder: (folder / "config.json").unlink(),
    "config.json is not valid": lambda folder: (folder / "config.json").write_text("{"),
    "labels has a wrong value": edit_config(labels=3),
    "size is missing": edit_config(framing={}),
    "labels do not fit": edit_config(labels=["a", "b"]),
    "cannot read frontend.onnx": lambda folder: (folder / "frontend.onnx").unlink(),
    "model.onnx does not match": lambda folder: (folder / "model.onnx").write_bytes(b"\x08\x07"),
    "Git LFS pointer": lambda folder: (folder / "model.onnx").write_text(
        "version https://git-lfs.github.com/spec/v1"
    ),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_model_folder_is_named_as_such(model_copy, cause):
    DAMAGE[cause](model_copy)
    done = run_lenet("classify", SAMPLE, "-m", model_copy)
    assert done.returncode == 1
    assert f"{model_copy} is damaged" in done.stderr
    assert cause in done.stderr
    assert done.stderr.count("\n") == 1


def test_damaged_pytorch_weights_are_found_where_they_matter(model_copy):
    (model_copy / "model.safetensors").write_bytes(b"")
    for call in (lenet.model_info, lenet.load_torch):
        with pytest.raises(lenet.ModelError, match=r"model\.safetensors does not match"):
            call(model_copy)


def test_a_newer_format_asks_for_an_upgrade(model_copy):
    edit_config(format_version=999)(model_copy)
    with pytest.raises(lenet.ModelError, match="upgrade"):
        lenet.Classifier(model_copy)


def test_a_file_that_is_not_our_model_is_refused(model_copy):
    with pytest.raises(lenet.ModelError, match="not an ONNX file"):
        lenet.Classifier(SAMPLE)
    with pytest.raises(lenet.ModelError, match="not a lenet model"):
        lenet.Classifier(model_copy / "frontend.onnx")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--json --csv", "only one of"),
        ("--margin 1 --no-reject", "only one of"),
        ("--margin -1", "from 0 up"),
        ("--jsno", "No such option"),
        ("--margin nan", "from 0 up"),
        ("--max-error lots", "such as 0.5%"),
        ("--max-error 5", "write 5%"),
        ("--max-error 0.001%", "the tightest that it supports is"),
        ("--only 9-1", "no label or range"),
        ("--only x", "no label or range"),
        ("-m hf://someone", "owner/"),
    ],
)
def test_wrong_usage_exits_with_2(flags, message):
    done = run_lenet("classify", SAMPLE, *flags.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr
