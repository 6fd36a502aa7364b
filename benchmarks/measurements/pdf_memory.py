"""The peak memory of `lenet table` on a short PDF and on a long one.

python -m benchmarks.measurements.pdf_memory
"""

import subprocess
import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw, ImageFont

from benchmarks.common import LENET, plain_environment, save
from benchmarks.measurements.many_files import MEASURE

PDF_PAGES, A4 = (12, 1000), (827, 1169)  # at 100 dpi


def peak_megabytes(pages: int) -> int:
    """For `lenet table` on a PDF of scans, on two threads."""
    page = Image.new("1", A4, 1)
    for row, column in product(range(5), range(3)):
        ImageDraw.Draw(page).text(
            (90 + 200 * column, 90 + 40 * row), str(4723 + 111 * row), 0, ImageFont.load_default(20)
        )
    with TemporaryDirectory() as folder:
        path = Path(folder, "pages.pdf")
        page.save(path, save_all=True, append_images=[page] * (pages - 1), resolution=100)
        command = [sys.executable, "-c", MEASURE, str(LENET), "table", "--json", str(path), "--threads", "2"]
        done = subprocess.run(command, capture_output=True, check=True, env=plain_environment())
        return int(done.stderr.split()[-1]) // 1024


if __name__ == "__main__":
    save("pdf_memory", {f"{pages:,}": peak_megabytes(pages) for pages in PDF_PAGES})
