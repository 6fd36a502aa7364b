"""Draws the README's picture of LeNet-5's layers.

python -m benchmarks layers
"""

import subprocess

from benchmarks.common import LENET, PICTURES, SAMPLE

if __name__ == "__main__":
    subprocess.run(
        [LENET, "classify", SAMPLE, "-m", "lenet5", "--layers", PICTURES / "layers.png"], check=True
    )
