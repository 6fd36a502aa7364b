"""Each destination's example, on a few models. benchmarks/measurements/runtimes.py does them all."""

import json
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, SAMPLE, blank, example, json_lines, labelled_folder, needs, run_lenet, saved, typed
from paper import bound, table_page

import lenet
from benchmarks.measurements import runtimes
from lenet.inference.runtime import NetworkSession
from lenet.models.names import shipped_models

# Between them, every kind of layer.
FILES = [
    (name, "model.onnx")
    for name in (
        "lenet5.mnist-tuned",
        "lenet-tiny.camera",
        "net3.usps320",
        "net4.usps320",
        "tree3.mnist",
        "lenet5-sdnn.strings",
    )
]
FILES += [("lenet-deep.photos", "--image-input --size")]
FURTHER_FILES = [
    ("lenet5.mnist-tuned", "--int8"),
    ("lenet-deep.photos", "--image-input"),
    ("lenet5-context.numbers", "--image-input"),
]


def test_the_references_are_those_of_the_shipped_weights(any_name):
    name, expected = next(
        iter(json.loads((runtimes.REFERENCES / "scores.json").read_text())[any_name].items())
    )
    ink = np.array(json.loads((runtimes.REFERENCES / name).read_text()), np.float32)
    scores = NetworkSession((shipped_models()[any_name] / "model.onnx").read_bytes())(ink)
    np.testing.assert_allclose(
        scores, expected, atol=1e-4 * np.ptp(expected), err_msg="run `python -m benchmarks references`"
    )


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    """A folder, and a function that writes each file there only once."""
    folder = tmp_path_factory.mktemp("exports")
    return folder, cache(lambda name, form: runtimes.export(name, form, folder))


@pytest.mark.parametrize("runtime", runtimes.RUNTIMES)
def test_a_runtime_gives_pytorchs_scores(runtime, exports, request):
    folder, file_of = exports
    needs(
        *{"web": ["node"], "OpenVINO": ["openvino"], "tract": ["tract"], "ncnn": ["ncnn", "pnnx"]}.get(
            runtime, []
        )
    )
    if runtime == "web":
        request.getfixturevalue("web_runtime")
        runtimes.prepare_web(folder)
    if runtime.endswith("1.15") and not runtimes.OLD_ONNXRUNTIME.exists():
        pytest.skip("needs onnxruntime 1.15; see docs/guides/development.md")
    for name, form in FILES + FURTHER_FILES * (runtime not in ("OpenCV", "ncnn")):
        assert runtimes.outcome(runtime, name, form, file_of(name, form)) == "ok", (
            name,
            form,
        )


def test_the_comparison_notices_another_models_scores(tmp_path):
    file = runtimes.export("lenet5.mnist", "model.onnx", tmp_path)
    assert runtimes.outcome("onnxruntime", "lenet5.mnist-tuned", "model.onnx", file) == "wrong scores"


def test_a_cortex_m4_gives_the_runtimes_answers(data_set, tmp_path):
    data_set("mnist")
    needs("emx-onnx-cgen", "tflite_micro", "arm-none-eabi-gcc", "qemu-system-arm")
    results = json.loads(example("microcontroller/cortex_m4.py", tmp_path))
    for result in results.values():
        assert result["same_as_its_runtime"] == result["images"] == 100
        assert result["flash_bytes"] <= 256 * 1024
        assert result["ram_bytes"] < 60 * 1024  # A stack that had overflowed would read as all 64 KB.
    assert 80 <= results["digits-tiny"]["accepted"] <= 90  # Ten of the frames are empty.


def test_the_cpp_example_gives_the_commands_verdicts(tmp_path):
    needs("g++")
    runtime = Path(sys.prefix, "onnxruntime-cpp")
    if not (runtime.exists() and Path("/usr/include/stb").exists()):
        pytest.skip("needs onnxruntime's C++ package and stb_image; see docs/guides/development.md")
    source, program = ROOT / "examples" / "cpp" / "classify.cpp", tmp_path / "classify"
    flags = f"-std=c++17 -Wall -Werror -isystem {runtime}/include/onnxruntime/core/session -L{runtime}/lib"
    subprocess.run(
        ["g++", source, *flags.split(), f"-Wl,-rpath,{runtime}/lib", "-lonnxruntime", "-o", program],
        check=True,
    )
    model = lenet.export_onnx("digits", tmp_path / "digits.onnx", image_input=True)

    def verdict(image):
        done = subprocess.run([program, model, image], capture_output=True, text=True)
        return done.returncode, (done.stdout + done.stderr).removeprefix(f"{image}: ").strip()

    assert verdict(SAMPLE) == (0, f"7 (confidence {lenet.classify(SAMPLE).confidence:.3f})")
    assert verdict(saved(blank(), tmp_path / "a.png")) == (3, "rejected: blank")
    assert verdict(saved(typed("17"), tmp_path / "b.png")) == (3, "rejected: not-a-character")
    assert verdict(source) == (1, "unknown image type")


def test_ray_gives_the_commands_answers_and_a_row_for_a_bad_file(tmp_path, monkeypatch):
    needs("ray")
    import pyarrow.parquet

    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    scans = labelled_folder(tmp_path / "scans")
    (scans / "broken.png").write_bytes(b"not a picture")
    example("with_ray.py", scans, tmp_path / "answers", "2")
    rows = {row["source"]: row for row in pyarrow.parquet.read_table(tmp_path / "answers").to_pylist()}
    expected = json_lines(run_lenet("classify", scans, "--json"))
    assert len(rows) == len(expected) == 41
    for answer in expected:
        del answer["scores"]
        assert rows[answer["source"]] == pytest.approx(answer, abs=1e-4)
    assert rows[str(scans / "broken.png")]["error"].startswith("not an image")


def test_ray_takes_pdfs_of_tables_to_long_rows(tmp_path, monkeypatch):
    needs("ray")
    import pyarrow.parquet

    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    (tmp_path / "a.pdf").write_bytes(bound([table_page()]))
    example("with_ray.py", tmp_path, tmp_path / "cells", "1")
    rows = pyarrow.parquet.read_table(tmp_path / "cells").to_pylist()
    assert [(row["row"], row["label"] or row["words"]) for row in rows[2:5]] == [
        (1, "Count"),
        (2, "472"),
        (2, "12.50"),
    ]
