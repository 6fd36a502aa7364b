"""Records the figures of the Cortex-M4 example.

python -m benchmarks microcontroller
"""

import json
import subprocess
import sys
from tempfile import TemporaryDirectory

from benchmarks.common import SAMPLE, save

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        example = SAMPLE.parent / "microcontroller" / "cortex_m4.py"
        save("microcontroller", json.loads(subprocess.check_output([sys.executable, example, folder])))
