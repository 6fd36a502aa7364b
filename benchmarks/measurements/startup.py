"""The whole process for one file, beside a process that only imports the three libraries.

python -m benchmarks.measurements.startup
"""

import statistics
import subprocess
import sys
import time

from benchmarks.common import LENET, SAMPLE, machine, plain_environment, save

ROUNDS = 30
COMMANDS = {
    "imports_seconds": [sys.executable, "-c", "import onnxruntime, numpy, PIL.Image"],
    "classify_seconds": [str(LENET), "classify", str(SAMPLE)],
}


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=plain_environment())
    return time.perf_counter() - start


def main() -> None:
    # Interleaved, so that a busy moment slows both.
    rounds = [{name: seconds(command) for name, command in COMMANDS.items()} for _ in range(ROUNDS)]
    medians = {name: round(statistics.median(each[name] for each in rounds), 4) for name in COMMANDS}
    save("startup", {"machine": machine(), "rounds": ROUNDS, **medians})


if __name__ == "__main__":
    main()
