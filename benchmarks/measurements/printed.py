"""Printed pages: the hard ones, and real PDFs beside pdfplumber and camelot.

python -m benchmarks printed
"""

import logging
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import pdfplumber
from camelot.io import read_pdf

import lenet
from benchmarks.common import machine, save
from benchmarks.measurements.print_sets import on_drawn_page, on_reported_page, pages_of
from benchmarks.measurements.table_sets import Rows, as_a_label, on_table, truths_of
from lenet.documents.tables.reader import TableReader

TIMED_ROUNDS = 3  # The fastest counts, so neither side pays for loading its libraries.
BY_TEXT = {"vertical_strategy": "text", "horizontal_strategy": "text"}
Tables = Iterable[Sequence[Sequence[str | None]]]


def by_pdfplumber(path: Path, settings: dict[str, str] | None = None) -> Tables:
    with pdfplumber.open(path) as pdf:
        return list(pdf.pages[0].extract_tables(settings))


def by_camelot(path: Path, flavor: str) -> Tables:
    return [table.data for table in read_pdf(str(path), flavor=flavor)]


# Each peer has a way for ruled tables and one for others. A page counts with whichever does better.
PEERS: dict[str, tuple[Callable[[Path], Tables], ...]] = {
    "pdfplumber": (by_pdfplumber, lambda path: by_pdfplumber(path, BY_TEXT)),
    "camelot": (lambda path: by_camelot(path, "lattice"), lambda path: by_camelot(path, "stream")),
}


def cells_of(tables: Tables) -> Iterator[lenet.Cell]:
    for number, table in enumerate(tables):
        for row, texts in enumerate(table):
            for column, text in enumerate(texts):
                yield lenet.Cell("", "", best=as_a_label(text), table=number, row=row, column=column)


def right_by_peer(name: str, path: Path, rows: Rows) -> int:
    return max(on_table(list(cells_of(way(path))), rows, any_table=True)["right"] for way in PEERS[name])


def milliseconds(reader: TableReader, path: Path) -> Counter[str]:
    """Processor time, taken in turns."""
    ways: dict[str, Callable[[Path], object]] = {"ours": reader.read, "pdfplumber": by_pdfplumber}
    seconds = defaultdict(list)
    for _ in range(TIMED_ROUNDS):
        for name, read in ways.items():
            start = time.process_time()
            read(path)
            seconds[name].append(time.process_time() - start)
    return Counter({name: round(1000 * min(own)) for name, own in seconds.items()})


def on_hard_print(reader: TableReader) -> dict[str, Counter[str]]:
    sets: dict[str, Counter[str]] = defaultdict(Counter)
    for path, truth in pages_of("drawn"):
        kind = "PDFs" if path.suffix == ".pdf" else "pictures"
        sets[f"drawn, {kind}"] += on_drawn_page(reader.read(path), truth["truths"])
    for path, truth in pages_of("reported"):
        items = reader.read(path) if truth["args"][0] == "table" else lenet.read(path, threads=1)
        sets["reported"] += on_reported_page(items, truth["truth"])
    return sets


def main() -> None:
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")  # camelot warns of each page on which it finds no table.
    reader, pdfs = TableReader(threads=1), truths_of("pdfs")
    sets = on_hard_print(reader)
    for path, rows in pdfs:
        sets["pdfs"] += on_table(reader.read(path), rows, any_table=True) + Counter(pages=1)
    result = {
        "machine": machine(),
        "sha256": lenet.model_info("numbers").sha256,
        "sets": sets,
        "peers": {name: sum(right_by_peer(name, path, rows) for path, rows in pdfs) for name in PEERS},
        "milliseconds": sum((milliseconds(reader, path) for path, _ in pdfs), Counter[str]()),
    }
    save("printed", result)


if __name__ == "__main__":
    main()
