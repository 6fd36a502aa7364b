"""What the default models say of the sample images, and the pictures of that, for the manual.

python -m benchmarks samples

What they say is kept as a result, because the last digit of a confidence can differ between processors.
"""

import subprocess
from pathlib import Path

import lenet
from benchmarks.common import AMOUNTS, LENET, PICTURES, ROOT, SAMPLE, TABLE, save
from lenet.documents.tables.reader import TableReader


def _printed(command: str, image: Path, *options: str) -> list[str]:
    words = [str(LENET), command, image.relative_to(ROOT).as_posix(), *options]
    return subprocess.run(words, cwd=ROOT, stdout=subprocess.PIPE, text=True).stdout.splitlines()


def printed_samples() -> dict[str, list[str]]:
    return {
        "sample": _printed("classify", SAMPLE),
        "read-sample": _printed("read", AMOUNTS, "--grammar", "amount"),
    }


def main() -> None:
    save("samples", printed_samples())
    lenet.Classifier().show([SAMPLE], PICTURES / "classify.png")
    lenet.Reader(grammar="amount").show([AMOUNTS], PICTURES / "read.png")
    TableReader().show([TABLE], PICTURES / "table.png")


if __name__ == "__main__":
    main()
