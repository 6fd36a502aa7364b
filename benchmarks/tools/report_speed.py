"""The tables of docs/results/speed.md, for report.py."""

from collections.abc import Iterator
from typing import Any

from benchmarks.common import load
from lenet.models.card import table

MILLISECOND = 1e-3


def _duration(seconds: float) -> str:
    return f"{seconds * 1e6:.1f} µs" if seconds < MILLISECOND else f"{seconds * 1e3:.2f} ms"


def _speed_rows(speed: dict[str, Any]) -> Iterator[tuple[str, ...]]:
    for group, title, images in (
        ("batched", f"LeNet-5, batches of {speed['batch']}", speed["batch"]),
        ("single", "LeNet-5, batch 1", 1),
        ("photo", "digits --image-input, 200x200", 1),
        ("folder", f"lenet classify, {speed['photos']} JPEGs of 12 megapixels", speed["photos"]),
    ):
        for name, seconds in speed[group].items():
            task = title if name == "ours" else ""
            yield task, name, _duration(seconds / images), f"{seconds / speed[group]['ours']:.2f}"


def _speed() -> str:
    speed = load("speed")
    peak = (
        f"In batches, LeNet-5's connections run at {speed['share_of_peak']:.0%} of this core's peak, "
        f"which is {speed['peak_multiply_adds'] / 1e9:.0f} billion multiply-adds a second "
        "in a large matrix product."
    )
    header = ("Task", "Program", "An image", "Times ours")
    return f"{table(header, _speed_rows(speed))}\n\n{peak}\n\nOn {speed['machine']}."


def _startup() -> str:
    startup = load("startup")
    imports, classify = startup["imports_seconds"], startup["classify_seconds"]
    rows = [
        ("importing onnxruntime, numpy and Pillow", f"{imports * 1000:.0f} ms", "1"),
        ("lenet classify, one file", f"{classify * 1000:.0f} ms", f"{classify / imports:.2f}"),
    ]
    header = ("Process", f"Median of {startup['rounds']}", "Ratio")
    return f"{table(header, rows)}\n\nOn {startup['machine']}."


def _many_files() -> str:
    many = load("many_files")
    rows = [
        (
            run["command"],
            f"{run['files']:,}",
            f"{run['seconds']} s",
            run["cores_busy"],
            f"{run['peak_megabytes']:.0f} MB",
        )
        for run in many["runs"]
    ]
    header = ("Command", "Files", "Time", "Cores busy", "Peak memory")
    return f"{table(header, rows)}\n\nOn {many['machine']}."


def _long_lines() -> str:
    speed = load("readers_speed")
    rows = [
        (
            name,
            digits,
            f"{cost['seconds'] * 1000:.1f} ms",
            f"{cost['allocated_bytes'] / 1e6:.2f} MB",
            f"{cost['process_bytes'] / 1e6:.0f} MB",
        )
        for name, costs in speed["growth"].items()
        for digits, cost in costs.items()
    ]
    header = ("Model", "Digits", "Time", "Allocated in Python", "Whole process")
    return f"{table(header, rows)}\n\nOn {speed['machine']}."


def _pdf_memory() -> str:
    rows = [(pages, f"{megabytes} MB") for pages, megabytes in load("pdf_memory").items()]
    return table(("Pages", "Peak memory"), rows)


def speed_tables() -> dict[str, str]:
    return {
        "speed": _speed(),
        "startup": _startup(),
        "many-files": _many_files(),
        "readers-growth": _long_lines(),
        "pdf-memory": _pdf_memory(),
    }
