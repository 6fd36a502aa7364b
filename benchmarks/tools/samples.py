"""What the default models say of the sample images, and the pictures of that, for the manual.

python -m benchmarks samples

What they say is kept as a result, because the last digit of a confidence can differ between processors.
"""

import lenet
from benchmarks.common import AMOUNTS, PICTURES, ROOT, SAMPLE, TABLE, save
from lenet.documents.tables.reader import TableReader


def printed_samples() -> dict[str, list[str]]:
    digit, amounts = (path.relative_to(ROOT) for path in (SAMPLE, AMOUNTS))
    return {
        "sample": [f"{digit}: {lenet.classify(SAMPLE).describe()}"],
        "read-sample": [f"{amounts}: {each.describe()}" for each in lenet.read(AMOUNTS, grammar="amount")],
    }


def main() -> None:
    save("samples", printed_samples())
    lenet.Classifier().show([SAMPLE], PICTURES / "classify.png")
    lenet.Reader(grammar="amount").show([AMOUNTS], PICTURES / "read.png")
    TableReader().show([TABLE], PICTURES / "table.png")


if __name__ == "__main__":
    main()
