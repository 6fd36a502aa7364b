"""What the default models say of the sample images, for the docs.

python benchmarks/samples.py

It is kept as a result, because the last digit of a confidence can differ between processors.
"""

from common import AMOUNTS, DOCS, SAMPLE, save

import lenet


def printed_samples() -> dict[str, list[str]]:
    digit, amounts = (path.relative_to(DOCS.parent) for path in (SAMPLE, AMOUNTS))
    return {
        "sample": [f"{digit}: {lenet.classify(SAMPLE).describe()}"],
        "read-sample": [f"{amounts}: {each.describe()}" for each in lenet.read(AMOUNTS, grammar="amount")],
    }


if __name__ == "__main__":
    save("samples", printed_samples())
