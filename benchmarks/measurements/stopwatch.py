"""Times calls, and measures the time and the memory of whole processes."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.common import plain_environment

Job = Callable[[], object]
# A child's peak memory starts from its parent's, so a small parent does the measuring.
SMALL_PARENT = """
import os, subprocess, sys
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=sys.stderr)
"""
FINISHED = (0, 3)  # exit statuses: all items were accepted, or some were rejected


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    printed_lines: int


def seconds_of(job: Job, calls: int = 1) -> float:
    """The mean time of one call."""
    start = time.perf_counter()
    for _ in range(calls):
        job()
    return (time.perf_counter() - start) / calls


def taking_turns(jobs: dict[str, Job], rounds: int, calls: int = 1) -> dict[str, float]:
    """The median seconds of one call of each job. They take turns, so that a busy moment slows them all."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            times[name].append(seconds_of(job, calls))
    return {name: float(f"{statistics.median(seconds):.4g}") for name, seconds in times.items()}


def process(*command: str | Path) -> Job:
    """A job that runs the command and drops its output."""
    return partial(subprocess.run, command, check=True, stdout=subprocess.DEVNULL, env=plain_environment())


def cost_of(*command: str | Path) -> Cost:
    """Runs the command once. If it fails, the benchmark ends with its messages."""
    measured = [sys.executable, "-c", SMALL_PARENT, *command]
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        done = subprocess.run(measured, stdout=output, stderr=subprocess.PIPE, env=plain_environment())
        seconds = time.perf_counter() - start
        output.seek(0)
        printed_lines = sum(1 for _ in output)
    status, cpu_seconds, peak_kibibytes = done.stderr.splitlines()[-1].split()
    if int(status) not in FINISHED:
        sys.exit(done.stderr.decode())
    return Cost(seconds, float(cpu_seconds), int(peak_kibibytes) * 1024, printed_lines)
