"""What a killed run leaves goes, and what a living one is writing stays."""

import subprocess
import sys

import lenet
from lenet.files import write_atomically

WRITING = """
import os, pathlib, sys
from lenet.files import write_atomically
os.fsync = lambda file: (print(flush=True), input())
write_atomically(pathlib.Path(sys.argv[1]), b"theirs")
"""


def writing(path):
    process = subprocess.Popen(
        [sys.executable, "-c", WRITING, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    process.stdout.readline()
    return process


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_next_write_clears_what_a_kill_left(tmp_path):
    with writing(tmp_path / "a") as process:
        process.kill()
    assert list(tmp_path.glob("*.tmp"))
    (tmp_path / ".lenet-0123456789ab.tmp" / "half a model").mkdir(parents=True)
    (tmp_path / ".lenet-mine.tmp").touch()
    lenet.pull("net1", tmp_path / "b")
    assert names_in(tmp_path) == [".lenet-mine.tmp", "b"]


def test_another_runs_write_is_left_alone(tmp_path):
    with writing(tmp_path / "a") as process:
        write_atomically(tmp_path / "b", b"ours")
        process.communicate(b"\n")
    assert (names_in(tmp_path), (tmp_path / "a").read_bytes()) == (["a", "b"], b"theirs")
