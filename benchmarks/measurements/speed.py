"""Time and memory, beside peers. A part is networks, startup, many-files, long-pdf, readers or training.

python -m benchmarks speed [PART ...]
"""

import os
import statistics
import sys
import tracemalloc
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnxruntime
import torch
from PIL import Image, ImageDraw, ImageFont

import lenet
from benchmarks.common import LENET, SAMPLE, data_path, machine, save
from benchmarks.measurements.number_sets import crops_of
from benchmarks.measurements.peers import PPOCRv6
from benchmarks.measurements.stopwatch import Job, cost_of, process, seconds_of, taking_turns
from lenet.data.mnist import load_mnist, load_mnist_ink
from lenet.models.catalogue import shipped_of
from lenet.nets.lenet5 import LeNet5
from lenet.nets.to_onnx import network_to_onnx
from lenet.training.levenberg_marquardt import DiagonalLevenbergMarquardt
from lenet.training.losses import map_loss

BATCH = 256
PHOTOS = 120
PHONE_PHOTO = (4032, 3024)
A4_AT_100_DPI = (827, 1169)
DECODE_PHOTOS = """
import sys, pathlib, PIL.Image
for path in pathlib.Path(sys.argv[1]).iterdir():
    PIL.Image.open(path).load()
"""
DECODE_SMALL_FILES = """
import sys, onnxruntime, PIL.Image, pathlib
for path in pathlib.Path(sys.argv[1]).rglob("*.png"):
    print(PIL.Image.open(path).convert("RGBA").size)
"""
READ_ONE_FILE = "import lenet, sys; lenet.read(sys.argv[2], sys.argv[1])"


def _on_onnxruntime(graph: Path, values: Any) -> Job:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    return partial(session.run, None, {session.get_inputs()[0].name: values})


@torch.no_grad()
def _lenet5(folder: Path) -> dict[str, Any]:
    """LeNet-5 on framed digits. A large matrix product gives the core's peak."""
    ink = load_mnist_ink("test")[0][:BATCH]
    eager = lenet.load_torch("lenet5")
    ours = lenet.export_onnx("lenet5", folder / "float.onnx")
    int8 = lenet.export_onnx("lenet5", folder / "int8.onnx", int8=True)
    unfolded = folder / "unfolded.onnx"
    unfolded.write_bytes(network_to_onnx(eager, ink.shape[1:], fold=False).SerializeToString())
    matrix = torch.rand(768, 768).numpy()
    batched: dict[str, Job] = {
        "ours": _on_onnxruntime(ours, ink),
        "ours, int8": _on_onnxruntime(int8, ink),
        "torch.onnx.export, not folded": _on_onnxruntime(unfolded, ink),
        "eager PyTorch": partial(eager, torch.from_numpy(ink)),
        "matrix product": partial(np.matmul, matrix, matrix),
    }
    single = {
        "ours": _on_onnxruntime(ours, ink[:1]),
        "mnist-8": _on_onnxruntime(data_path("peers/mnist-8.onnx"), ink[:1]),
    }
    seconds = taking_turns(batched, 60)
    peak = len(matrix) ** 3 / seconds.pop("matrix product")
    reached = lenet.model_info("lenet5").connections * BATCH / seconds["ours"]
    return {
        "batched": seconds,
        "share_of_peak": round(reached / peak, 3),
        "peak_multiply_adds": round(peak),
        "single": taking_turns(single, 60, calls=300),
    }


def _image_input_files(folder: Path) -> dict[str, float]:
    def on_the_sample(name: str, side: int) -> Job:
        pixels = np.asarray(Image.open(SAMPLE).convert("RGBA").resize((side, side)))
        return _on_onnxruntime(lenet.export_onnx(name, folder / "file.onnx", image_input=True), pixels)

    small_crop = np.zeros((1, 3, 48, 96), np.float32)
    jobs = {
        "ours": on_the_sample("digits", 200),
        "ours, at 1000x1000": on_the_sample("digits", 1000),
        "digits-tiny": on_the_sample("digits-tiny", 200),
        "PP-OCRv6's recogniser at 48x96": _on_onnxruntime(PPOCRv6().path, small_crop),
    }
    return taking_turns(jobs, 30, calls=10)


def _phone_photos(folder: Path) -> dict[str, float]:
    """The sample at a phone's size, with a sensor's noise, which is what makes a JPEG slow to decode."""
    folder.mkdir()
    pixels = np.asarray(Image.open(SAMPLE).convert("RGB").resize(PHONE_PHOTO), np.float32)
    pixels += np.random.default_rng(0).normal(0, 4, (*pixels.shape[:2], 1))
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(folder / "0.jpg", quality=92)
    for number in range(1, PHOTOS):
        os.link(folder / "0.jpg", folder / f"{number}.jpg")

    def on_cores(count: int, *command: str | Path) -> Job:
        cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:count]))
        return process("taskset", "-c", cores, *command, folder)

    jobs = {
        "ours": on_cores(1, LENET, "classify"),
        "ours, on two cores": on_cores(2, LENET, "classify"),
        "only decoding, with Pillow": on_cores(1, sys.executable, "-c", DECODE_PHOTOS),
    }
    return taking_turns(jobs, 3)


def networks(folder: Path) -> None:
    """The character models, from a framed digit to a folder of photos."""
    figures = {"machine": machine(), "batch": BATCH, "photos": PHOTOS} | _lenet5(folder)
    figures["photo"] = _image_input_files(folder)
    figures["folder"] = _phone_photos(folder / "photos")
    save("speed", figures)


def startup(_: Path, rounds: int = 30) -> None:
    """The whole process for one file, beside a process that only imports the three libraries."""
    jobs = {
        "imports_seconds": process(sys.executable, "-c", "import onnxruntime, numpy, PIL.Image"),
        "classify_seconds": process(LENET, "classify", SAMPLE),
    }
    save("startup", {"machine": machine(), "rounds": rounds} | taking_turns(jobs, rounds))


def _write_ten_copies_of_mnist(folder: Path) -> None:
    """In many sizes, so that nothing gains from one fixed shape."""
    for number, (image, digit) in enumerate(zip(*load_mnist("test"), strict=True)):
        first, *copies = (folder / f"copy-{part}" / str(digit) / f"{number:05}.png" for part in range(10))
        for path in (first, *copies):
            path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(255 - image).resize((28 + number % 61, 28 + number % 67)).save(first)
        for path in copies:
            os.link(first, path)


def _run_on_files(title: str, files: int, lines: int, *command: str | Path) -> dict[str, Any]:
    cost = cost_of(*command)
    if cost.printed_lines != lines:
        sys.exit(f"{title} printed {cost.printed_lines} lines, and not {lines}")
    return {
        "command": title,
        "files": files,
        "seconds": round(cost.seconds, 1),
        "cores_busy": round(cost.cpu_seconds / cost.seconds, 2),
        "peak_megabytes": round(cost.peak_bytes / 1e6, 1),
    }


def many_files(folder: Path) -> None:
    """Folders of 10,000 and 100,000 small files, beside a loop that only decodes them."""
    _write_ten_copies_of_mnist(folder)
    few = sum(1 for _ in (folder / "copy-0").rglob("*.png"))
    many = 10 * few
    classify = (LENET, "classify", "--json")
    evaluate = (LENET, "eval", "digits", "--json", "--report", folder / ".report", "--data")
    decode = (sys.executable, "-c", DECODE_SMALL_FILES)
    runs = [
        _run_on_files("lenet classify --json", few, few, *classify, folder / "copy-0"),
        _run_on_files("lenet classify --json", many, many, *classify, folder),
        _run_on_files("lenet eval --report", many, 1, *evaluate, folder),
        _run_on_files("only decoding, with Pillow", many, many, *decode, folder),
    ]
    save("many_files", {"machine": machine(), "runs": runs})


def long_pdf(folder: Path, lengths: tuple[int, ...] = (12, 1000)) -> None:
    """The peak memory of `lenet table` on a short PDF of scans and on a long one, on two threads."""
    page = Image.new("1", A4_AT_100_DPI, 1)
    font = ImageFont.load_default(20)
    for row, column in product(range(5), range(3)):
        ImageDraw.Draw(page).text((90 + 200 * column, 90 + 40 * row), str(4723 + 111 * row), 0, font)
    megabytes = {}
    for pages in lengths:
        path = folder / f"{pages}.pdf"
        page.save(path, save_all=True, append_images=[page] * (pages - 1), resolution=100)
        cost = cost_of(LENET, "table", "--json", path, "--threads", "2")
        megabytes[f"{pages:,}"] = round(cost.peak_bytes / 1e6)
    save("pdf_memory", megabytes)


def _cost_of_a_line(name: str, length: int, folder: Path) -> dict[str, float]:
    """What it costs this reader to read a printed line of so many digits."""
    text = "407158" * (length // 6)
    font = ImageFont.load_default(40)
    line = Image.new("L", (round(font.getlength(text)) + 20, 60), 255)
    ImageDraw.Draw(line).text((10, 5), text, 0, font)
    path = folder / f"{length}.png"
    line.save(path)
    reader = lenet.Reader(name)
    tracemalloc.start()
    (reading,) = reader.read(path)
    _, allocated = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert reading.best == text
    return {
        "seconds": taking_turns({name: partial(reader.read, path)}, 20)[name],
        "allocated_bytes": allocated,
        "process_bytes": cost_of(sys.executable, "-c", READ_ONE_FILE, name, path).peak_bytes,
    }


def readers(folder: Path, rounds: int = 5) -> None:
    """The time for a cheque crop beside PP-OCRv6's, and how time and memory grow with a line's length."""
    names = shipped_of(lenet.ReaderRecord)
    peer = PPOCRv6()
    programs: dict[str, Any] = {name: lenet.Reader(name, ignore_marks=True).read for name in names}
    programs["PP-OCRv6 small"] = lambda path: peer.number(Image.open(path))
    by_crop = [
        taking_turns({name: partial(program, path) for name, program in programs.items()}, rounds)
        for path, _ in crops_of("first cheques")
    ]
    cheque = {name: statistics.mean(seconds[name] for seconds in by_crop) for name in programs}
    growth = {name: {length: _cost_of_a_line(name, length, folder) for length in (6, 60)} for name in names}
    save("readers_speed", {"machine": machine(), "cheque_seconds": cheque, "growth": growth})


def training(_: Path, eager_patterns: int = 5000, rate: float = 5e-4) -> None:
    """One pass of LeNet-5 over MNIST at one update per pattern, beside the same updates in eager PyTorch."""
    torch.manual_seed(0)
    ink, labels = map(torch.from_numpy, load_mnist_ink("train"))
    network = LeNet5()
    optimiser = DiagonalLevenbergMarquardt(network, damping=0.5)
    curvature: dict[str, torch.Tensor] = {}

    def our_pass() -> None:
        curvature.update(optimiser.estimate_curvature(ink[:500]))
        optimiser.train_pass(ink, labels, rate)

    def eager_updates() -> None:
        steps = {name: rate / (optimiser.damping + value) for name, value in curvature.items()}
        weights = dict(network.named_parameters())
        for index in range(eager_patterns):
            network.zero_grad()
            penalties = -network(ink[index : index + 1])
            map_loss(penalties, labels[index : index + 1], optimiser.rubbish_penalty).backward()
            for name, weight in weights.items():
                assert weight.grad is not None
                weight.data.addcmul_(weight.grad, steps[name], value=-1)

    ours = seconds_of(our_pass)
    eager = seconds_of(eager_updates) * len(ink) / eager_patterns
    save("training_pass", {"machine": machine(), "seconds": round(ours, 1), "eager_seconds": round(eager, 1)})


PARTS = {
    part.__name__.replace("_", "-"): part
    for part in (networks, startup, many_files, long_pdf, readers, training)
}


def main(names: list[str]) -> None:
    if not set(names) <= set(PARTS):
        sys.exit(f"the parts are {', '.join(PARTS)}")
    if os.environ.get("OPENBLAS_NUM_THREADS") != "1":
        sys.exit("run `python -m benchmarks speed`, which keeps numpy to one core")
    torch.set_num_threads(1)
    for name in names or PARTS:
        with TemporaryDirectory() as folder:
            PARTS[name](Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
