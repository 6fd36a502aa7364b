"""What a model came from: a commit, data files and other models."""

import hashlib
import json
import logging
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import lenet
from lenet.data.sources import find
from lenet.files import write_atomically
from lenet.models import credits
from lenet.models.folder import TORCH_WEIGHTS
from lenet.models.record import Credit, Record

CHECKOUT = Path(lenet.__file__).parents[2]
# A file or a folder under LENET_DATA. Fonts are Debian's, and the commit names their packages.
DATA_PATHS = {
    credits.MNIST: ("mnist",),
    credits.USPS: ("usps",),
    credits.EMNIST: ("emnist",),
    credits.SWISS: ("swiss-numbers.tar.gz",),
    credits.BHMSDS: ("bhmsds.tar.gz",),
    credits.PENDIGITS: ("pendigits.tar.gz",),
    credits.METERS: ("meter-digits.tar.gz",),
    credits.LECTAUREP: ("lectaurep.tar.gz",),
    credits.CIFAR10: ("cifar-10-binary.tar.gz", "cifar10-jpeg.tar.gz"),
    credits.NORB: ("smallnorb",),
}


def _clean_commit() -> str | None:
    def git(*words: str) -> str:
        return subprocess.run(
            ["git", *words], cwd=CHECKOUT, capture_output=True, text=True, check=True
        ).stdout

    with suppress(OSError, subprocess.CalledProcessError):
        # An installed copy may lie inside some other repository.
        git("ls-files", "--error-unmatch", "zoo/lenet/__init__.py")
        if not git("status", "--porcelain", "zoo", "weights"):
            return git("rev-parse", "HEAD").strip()
        logging.getLogger("lenet").warning(
            "the code has uncommitted changes, so the model will name no commit"
        )
    return None


def commit_of_run(workspace: Path) -> str | None:
    """None unless the whole run, over all its interruptions, had the code of one commit."""
    commit, kept = _clean_commit(), workspace / "commit.json"
    if kept.exists() and json.loads(kept.read_bytes()) != commit:
        commit = None
    write_atomically(kept, json.dumps(commit).encode())
    return commit


def data_hashes(used: Iterable[Credit]) -> dict[str, str]:
    hashes = {}
    for name in (name for credit in used for name in DATA_PATHS.get(credit, ())):
        if found := find(name):
            for path in sorted(found.glob("[!.]*")) if found.is_dir() else [found]:
                with suppress(IsADirectoryError), path.open("rb") as file:
                    key = path.relative_to(found.parent).as_posix()
                    hashes[key] = hashlib.file_digest(file, "sha256").hexdigest()
    return hashes


def hash_of_model(record: Record) -> str:
    """That of its PyTorch weights, which stays when it is calibrated again."""
    return record.sha256[TORCH_WEIGHTS]
