"""img2table with RapidOCR on the sets of printed and mixed tables, scored as ours are.

pip install img2table && python -m benchmarks img2table_peer
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from img2table.document import Image
from img2table.ocr import RapidOCR

import lenet
from benchmarks.common import save
from benchmarks.measurements.table_sets import ANY_TABLE_SETS, as_a_label, on_table, truths_of


def cells_of(path: Path, ocr: Any) -> Iterator[lenet.Cell]:
    tables = Image(str(path)).extract_tables(ocr, implicit_rows=True, borderless_tables=True)
    for number, table in enumerate(tables):
        for row, cells in enumerate(table.content.values()):
            for column, cell in enumerate(cells):
                yield lenet.Cell("", "", best=as_a_label(cell.value), table=number, row=row, column=column)


if __name__ == "__main__":
    peer = RapidOCR()
    right = {
        name: sum(on_table(list(cells_of(path, peer)), rows, True)["right"] for path, rows in truths_of(name))
        for name in ANY_TABLE_SETS
    }
    save("img2table", right)
