"""What the default models say of the sample images, for the docs.

python -m benchmarks.tools.samples

It is kept as a result, because the last digit of a confidence can differ between processors.
"""

import lenet
from benchmarks.common import AMOUNTS, ROOT, SAMPLE, save


def printed_samples() -> dict[str, list[str]]:
    digit, amounts = (path.relative_to(ROOT) for path in (SAMPLE, AMOUNTS))
    return {
        "sample": [f"{digit}: {lenet.classify(SAMPLE).describe()}"],
        "read-sample": [f"{amounts}: {each.describe()}" for each in lenet.read(AMOUNTS, grammar="amount")],
    }


if __name__ == "__main__":
    save("samples", printed_samples())
