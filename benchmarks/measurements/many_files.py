"""Time, cores and memory for folders of 10,000 and 100,000 files, beside a loop that only decodes them.

python -m benchmarks.measurements.many_files
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from benchmarks.common import LENET, machine, plain_environment, save
from lenet.data.mnist import load_mnist

DECODE_ONLY = """
import sys, onnxruntime, PIL.Image, pathlib
for path in pathlib.Path(sys.argv[1]).rglob("*.png"):
    print(PIL.Image.open(path).convert("RGBA").size)
"""
# A child's peak memory starts from its parent's, so a small parent does the measuring.
MEASURE = """
import os, subprocess, sys
usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)[2]
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=sys.stderr)
"""


def fill(folder: Path) -> None:
    """Ten copies of MNIST's test digits, in many sizes, so that nothing gains from one fixed shape."""
    for number, (image, digit) in enumerate(zip(*load_mnist("test"), strict=True)):
        first, *copies = (folder / f"copy-{part}" / str(digit) / f"{number:05}.png" for part in range(10))
        for path in (first, *copies):
            path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(255 - image).resize((28 + number % 61, 28 + number % 67)).save(first)
        for path in copies:
            os.link(first, path)


def measure(command: list[str], files: int, lines: int | None = None) -> dict[str, float]:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-c", MEASURE, *command],
            stdout=output,
            stderr=subprocess.PIPE,
            env=plain_environment(),
        )
        seconds = time.perf_counter() - start
        output.seek(0)
        if (printed := sum(1 for _ in output)) != (lines or files):
            sys.exit(f"{printed} results for {files} files: {done.stderr.decode()}")
    cpu_seconds, peak_kibibytes = map(float, done.stderr.splitlines()[-1].split())
    return {
        "files": files,
        "seconds": round(seconds, 1),
        "cores_busy": round(cpu_seconds / seconds, 2),
        "peak_megabytes": round(peak_kibibytes * 1024 / 1e6, 1),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        fill(folder)
        runs = [
            {
                "command": "lenet classify --json",
                **measure([str(LENET), "classify", "--json", str(path)], files),
            }
            for path, files in ((folder / "copy-0", 10_000), (folder, 100_000))
        ]
        evaluate = [str(LENET), "eval", "digits", "--data", name, "--json", "--report", f"{name}/.report"]
        runs.append({"command": "lenet eval --report", **measure(evaluate, 100_000, lines=1)})
        runs.append(
            {
                "command": "only decoding, with Pillow",
                **measure([sys.executable, "-c", DECODE_ONLY, name], 100_000),
            }
        )
    save("many_files", {"machine": machine(), "runs": runs})


if __name__ == "__main__":
    main()
