"""The time for a cheque crop beside PP-OCRv6's, and how time and memory grow with a line's length.

OPENBLAS_NUM_THREADS=1 python -m benchmarks.measurements.readers_speed
"""

import statistics
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw, ImageFont

import lenet
from benchmarks.common import machine, save
from benchmarks.measurements.number_sets import crops_of
from benchmarks.measurements.peers import PPOCRv6
from lenet.models.catalogue import shipped_of

ROUNDS, LENGTHS = 5, (6, 60)
# The kernel's own mark. A child's ru_maxrss starts at its parent's.
PEAK = """import lenet, re, sys
lenet.read(sys.argv[2], sys.argv[1])
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])"""


def _seconds(programs: dict[str, Callable[[str], object]], paths: list[str], rounds: int) -> dict[str, float]:
    """The mean over the files of each one's median. The programs take turns."""
    times: dict[str, dict[str, list[float]]] = {name: {path: [] for path in paths} for name in programs}
    for _ in range(rounds):
        for name, program in programs.items():
            for path in paths:
                start = time.perf_counter()
                program(path)
                times[name][path].append(time.perf_counter() - start)
    return {name: statistics.mean(map(statistics.median, each.values())) for name, each in times.items()}


def _growth(name: str, length: int, folder: Path) -> dict[str, float]:
    text, font, path = "407158" * (length // 6), ImageFont.load_default(40), folder / f"{length}.png"
    line = Image.new("L", (round(font.getlength(text)) + 20, 60), 255)
    ImageDraw.Draw(line).text((10, 5), text, 0, font)
    line.save(path)
    reader = lenet.Reader(name)
    tracemalloc.start()
    (reading,) = reader.read(path)
    allocated = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert reading.best == text
    return {
        "seconds": _seconds({name: reader.read}, [str(path)], 4 * ROUNDS)[name],
        "allocated_bytes": allocated,
        "process_bytes": 1024 * int(subprocess.check_output([sys.executable, "-c", PEAK, name, path])),
    }


def main() -> None:
    names, peer = shipped_of(lenet.ReaderRecord), PPOCRv6()
    programs: dict[str, Callable[[str], object]] = {
        name: lenet.Reader(name, ignore_marks=True).read for name in names
    }
    programs["PP-OCRv6 small"] = lambda path: peer.number(Image.open(path))
    cheque = _seconds(programs, [path for path, _ in crops_of("first cheques")], ROUNDS)
    with TemporaryDirectory() as folder:
        growth = {name: {length: _growth(name, length, Path(folder)) for length in LENGTHS} for name in names}
    save("readers_speed", {"machine": machine(), "cheque_seconds": cheque, "growth": growth})


if __name__ == "__main__":
    main()
