"""Our files beside their peers. Those in one group take turns, and each figure is a median.

OPENBLAS_NUM_THREADS=1 python -m benchmarks.measurements.speed
"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnxruntime
import torch
from PIL import Image

import lenet
from benchmarks.common import LENET, SAMPLE, data_path, machine, plain_environment, save
from benchmarks.measurements.peers import PPOCRv6
from lenet.data.mnist import load_mnist_ink
from lenet.nets.to_onnx import network_to_onnx

BATCH, MATRIX_SIDE, PHOTOS, PHOTO_SIZE = 256, 768, 120, (4032, 3024)
DECODE_ONLY = """
import sys, pathlib, PIL.Image
for path in pathlib.Path(sys.argv[1]).iterdir():
    PIL.Image.open(path).load()
"""
Job = Callable[[], object]


def on_onnxruntime(graph: bytes, values: Any) -> Job:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    return partial(session.run, None, {session.get_inputs()[0].name: values})


def taking_turns(jobs: dict[str, Job], rounds: int, calls: int = 1) -> dict[str, float]:
    """The seconds that one call of each takes."""

    def seconds(job: Job) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            job()
        return (time.perf_counter() - start) / calls

    times = [{name: seconds(job) for name, job in jobs.items()} for _ in range(rounds)]
    return {name: float(f"{statistics.median(each[name] for each in times):.4g}") for name in jobs}


@torch.no_grad()
def networks(folder: Path) -> dict[str, Any]:
    def exported(name: str, **options: Any) -> bytes:
        return lenet.export_onnx(name, folder / "file.onnx", **options).read_bytes()

    ink, eager, matrix = (
        load_mnist_ink("test")[0][:BATCH],
        lenet.load_torch("lenet5"),
        torch.rand(MATRIX_SIDE, MATRIX_SIDE),
    )
    plain = network_to_onnx(eager, ink.shape[1:], fold=False).SerializeToString()
    batched: dict[str, Job] = {
        "ours": on_onnxruntime(exported("lenet5"), ink),
        "ours, int8": on_onnxruntime(exported("lenet5", int8=True), ink),
        "torch.onnx.export, not folded": on_onnxruntime(plain, ink),
        "eager PyTorch": partial(eager, torch.from_numpy(ink)),
        "matrix product": partial(np.matmul, matrix.numpy(), matrix.numpy()),
    }
    single = {
        "ours": on_onnxruntime(exported("lenet5"), ink[:1]),
        "mnist-8": on_onnxruntime(data_path("peers/mnist-8.onnx").read_bytes(), ink[:1]),
    }

    def on_the_sample(name: str, side: int) -> Job:
        pixels = np.asarray(Image.open(SAMPLE).convert("RGBA").resize((side, side)))
        return on_onnxruntime(exported(name, image_input=True), pixels)

    photo = {
        "ours": on_the_sample("digits", 200),
        "ours, at 1000x1000": on_the_sample("digits", 1000),
        "digits-tiny": on_the_sample("digits-tiny", 200),
        "PP-OCRv6's recogniser at 48x96": on_onnxruntime(
            PPOCRv6().path.read_bytes(), np.zeros((1, 3, 48, 96), np.float32)
        ),
    }
    seconds = taking_turns(batched, 60)
    peak = MATRIX_SIDE**3 / seconds.pop("matrix product")
    return {
        "batched": seconds,
        "share_of_peak": round(lenet.model_info("lenet5").connections * BATCH / seconds["ours"] / peak, 3),
        "peak_multiply_adds": round(peak),
        "single": taking_turns(single, 60, calls=300),
        "photo": taking_turns(photo, 30, calls=10),
    }


def commands(folder: Path) -> dict[str, float]:
    """The sample at a phone's size, with a sensor's noise, which is what makes a JPEG slow to decode."""
    pixels = np.asarray(Image.open(SAMPLE).convert("RGB").resize(PHOTO_SIZE), np.float32)
    pixels += np.random.default_rng(0).normal(0, 4, (*pixels.shape[:2], 1))
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(folder / "0.jpg", quality=92)
    for number in range(1, PHOTOS):
        os.link(folder / "0.jpg", folder / f"{number}.jpg")

    def on_cores(count: int, *command: str | Path) -> Job:
        cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:count]))
        pinned = ["taskset", "-c", cores, *command, folder]
        return partial(subprocess.run, pinned, check=True, stdout=subprocess.DEVNULL, env=plain_environment())

    jobs = {
        "ours": on_cores(1, LENET, "classify"),
        "ours, on two cores": on_cores(2, LENET, "classify"),
        "only decoding, with Pillow": on_cores(1, sys.executable, "-c", DECODE_ONLY),
    }
    return taking_turns(jobs, 3)


def main() -> None:
    if os.environ.get("OPENBLAS_NUM_THREADS") != "1":
        sys.exit("set OPENBLAS_NUM_THREADS=1, so that the peak is that of one core")
    torch.set_num_threads(1)
    with TemporaryDirectory() as files, TemporaryDirectory() as photos:
        sizes = {"machine": machine(), "batch": BATCH, "photos": PHOTOS}
        save("speed", sizes | networks(Path(files)) | {"folder": commands(Path(photos))})


if __name__ == "__main__":
    main()
