"""Every shipped model, in four forms, on seven runtimes. Each runs its example on the references.

python -m benchmarks runtimes [NAME...]

With names, the other models keep their results.
"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import lenet
from benchmarks.common import SAMPLE, load, save
from lenet.inference.streaming import usable_cores
from lenet.models.names import shipped_models
from lenet.web.demo import web_runtime

EXAMPLES, REFERENCES = SAMPLE.with_name("runtimes"), SAMPLE.with_name("reference")
# Where docs/guides/development.md installs onnxruntime 1.15, which needs a numpy of its own.
OLD_ONNXRUNTIME = Path(sys.prefix, "onnxruntime-1.15")
RUNTIMES = ("onnxruntime", "onnxruntime 1.15", "web", "OpenVINO", "tract", "OpenCV", "ncnn")
PACKAGES = {
    "onnxruntime": "onnxruntime",
    "OpenVINO": "openvino",
    "tract": "tract",
    "OpenCV": "opencv-python-headless",
    "ncnn": "ncnn",
}
PICTURES = ("image.json", "number.json")
# Each form's export options, and how far its scores may lie from PyTorch's, as a share of their range.
FORMS: dict[str, tuple[dict[str, Any], float]] = {
    "model.onnx": ({}, 1e-4),
    "--int8": ({"int8": True}, 0.08),
    "--image-input": ({"image_input": True}, 2e-3),
    "--image-input --size": ({"image_input": True, "size": (48, 40)}, 2e-3),
}


def prepare_web(folder: Path) -> None:
    for name, content in web_runtime.runtime_files().items():
        (folder / name).write_bytes(content)


def forms_of(name: str) -> list[str]:
    """The segmenter has no image-input file, and a crop of a number has no one size."""
    record = lenet.model_info(name)
    if not isinstance(record, lenet.ReaderRecord):
        return list(FORMS)
    return ["model.onnx", "--int8", *["--image-input"] * (record.method == "sweep")]


def export(name: str, form: str, folder: Path) -> Path:
    return lenet.export_onnx(name, folder / f"{name}-{list(FORMS).index(form)}.onnx", **FORMS[form][0])


def outcome(runtime: str, name: str, form: str, file: Path) -> str:
    """ "ok", or what went wrong. The web runtime must lie beside the file."""
    references = json.loads((REFERENCES / "scores.json").read_text())[name]
    (given,) = (each for each in references if (each in PICTURES) == ("image_input" in FORMS[form][0]))
    script = EXAMPLES / f"with_{runtime.split()[0].lower()}"
    program = (
        ["node", f"{script}.mjs", str(file.parent)] if runtime == "web" else [sys.executable, f"{script}.py"]
    )
    environment = os.environ | {"PYTHONPATH": str(OLD_ONNXRUNTIME) if runtime.endswith("1.15") else ""}
    done = subprocess.run(
        [*program, file, REFERENCES / given], env=environment, capture_output=True, text=True
    )
    if done.returncode:
        said = " ".join(done.stderr.split()).replace(str(file.parent), "")
        print(f"{runtime}, {name}, {form}: {said[-300:]}", file=sys.stderr)
        return "fails"
    printed = json.loads(done.stdout.splitlines()[-1])
    if given == "number.json":
        return "ok" if printed == references[given]["text"] else "wrong text"
    scores, expected = np.array(printed), np.array(references[given])
    if scores.shape != expected.shape:
        return "wrong shape"
    return "ok" if np.abs(scores - expected).max() <= FORMS[form][1] * np.ptp(expected) else "wrong scores"


def main() -> None:
    if not OLD_ONNXRUNTIME.exists():
        sys.exit("onnxruntime 1.15 is missing; see docs/guides/development.md")
    names = sys.argv[1:] or list(shipped_models())
    with TemporaryDirectory() as folder, ThreadPoolExecutor(usable_cores()) as pool:
        prepare_web(Path(folder))
        files = {(name, form): export(name, form, Path(folder)) for name in names for form in forms_of(name)}
        jobs = {
            (name, form): {runtime: pool.submit(outcome, runtime, name, form, file) for runtime in RUNTIMES}
            for (name, form), file in files.items()
        }
        models = {
            name: {
                form: {runtime: job.result() for runtime, job in jobs[name, form].items()}
                for form in forms_of(name)
            }
            for name in names
        }
    if sys.argv[1:]:
        known = load("runtimes")["models"] | models
        models = {name: known[name] for name in shipped_models()}
    versions = {runtime: version(package) for runtime, package in PACKAGES.items()} | {
        "web": web_runtime.VERSION
    }
    save("runtimes", {"versions": versions, "models": models})


if __name__ == "__main__":
    main()
