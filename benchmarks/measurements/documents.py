"""`table`, `read --one` and `form` on whole pages, beside RapidOCR with its detector.

python -m benchmarks documents
"""

import logging
import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import cv2
from rapidocr import RapidOCR

import lenet
from benchmarks.common import machine, save
from benchmarks.measurements.peers import only_digits
from benchmarks.measurements.table_sets import (
    ANY_TABLE_SETS,
    FIRST_TABLE_SETS,
    hard_pages,
    on_hard_page,
    on_table,
    scored,
    truths_of,
)
from lenet.data.mnist import load_mnist
from lenet.documents.forms.reader import FormReader
from lenet.documents.one.reader import OneReader
from lenet.documents.tables.reader import TableReader
from lenet.synthetic.camera.picture import View, picture
from lenet.synthetic.chance import Chance
from lenet.synthetic.glyphs.sources import Sources
from lenet.synthetic.pages import mail
from lenet.synthetic.pages.forms import Design

ENVELOPES, DESIGNS, PAGES_PER_DESIGN = 30, 10, 20
PEER_PAGES = 3  # of each set, spread over it; RapidOCR is slow
Answer = TypeVar("Answer")


def timed(read: Callable[[Any], Answer], page: Any) -> tuple[Answer, float]:
    start = time.process_time()
    return read(page), time.process_time() - start


def beside_peer(peer: Any, page: Any, truths: Iterable[str | None], seconds: float) -> Counter[str]:
    """It may find a number anywhere, with or without its marks, and a sudoku's digits may run together."""
    output, its_seconds = timed(peer, page)
    texts, wanted = output.txts or (), Counter(only_digits(each) for each in truths if each)
    words = [word for text in texts for word in {text, *text.split()}]
    found = Counter(only_digits("".join(texts)) if max(map(len, wanted)) == 1 else map(only_digits, words))
    return Counter(
        peer_numbers=wanted.total(),
        peer_right=(wanted & found).total(),
        milliseconds=round(1000 * seconds),
        peer_milliseconds=round(1000 * its_seconds),
    )


def on_set(reader: Any, pages: list[tuple[Any, Any]], peer: Any, any_table: bool = False) -> Counter[str]:
    counts = Counter(pages=len(pages), tables=isinstance(reader, TableReader))
    for number, (page, truth) in enumerate(pages):
        items, seconds = timed(reader.read, page)
        is_table = isinstance(reader, TableReader)
        counts += on_table(items, truth, any_table) if is_table else scored(items[0], truth)
        if number % math.ceil(len(pages) / PEER_PAGES) == 0:
            counts += beside_peer(peer, page, chain(*truth) if is_table else [truth], seconds)
    return counts


def with_test_digits(sources: Sources) -> Sources:
    mnist = defaultdict(list)
    for image, digit in zip(*load_mnist("test"), strict=True):
        mnist[str(digit)].append(255 - image)
    return replace(sources, mnist=mnist)


def on_forms(sources: Sources, peer: Any) -> Counter[str]:
    counts, strangers, sources = Counter[str](), list[Any](), with_test_digits(sources)
    for number in range(DESIGNS):
        design = Design.any(sources, chance := Chance(f"form-{number}"))
        with TemporaryDirectory() as folder:
            reader = FormReader(design.write_template(Path(folder)), threads=1)
        for place in range(PAGES_PER_DESIGN):
            sheet, truths = design.filled(sources, chance)
            page = picture(sheet, chance, View.by_a_phone(sheet, chance) if place % 2 else None, wear=0).grey
            items, seconds = timed(reader.read, page)
            counts += sum(map(scored, items, truths), Counter(pages=1))
        if number < PEER_PAGES:
            counts += beside_peer(peer, page, truths, seconds)
        aligned = sum(reader.read(each)[0].reject != "not-this-form" for each in strangers)
        counts += Counter(strangers=len(strangers), strangers_accepted=aligned)
        strangers.append(page)
    return counts


def main() -> None:
    logging.disable(logging.WARNING)
    cv2.setNumThreads(1)
    one_thread = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    peer, sources = RapidOCR(params=one_thread), Sources.load(held_out=True)
    peer(truths_of("sudoku")[0][0])
    table, amount = TableReader(threads=1, words=False), OneReader(grammar="amount", threads=1)
    sets = {
        name: on_set(table, truths_of(name), peer, name in ANY_TABLE_SETS)
        for name in FIRST_TABLE_SETS + ANY_TABLE_SETS
    }
    sets |= {name: on_set(amount, truths_of(name), peer) for name in ("cheques", "cheques-india")}
    chance = Chance("envelopes")
    pieces = (mail.envelope(sources, chance) for _ in range(ENVELOPES))
    envelopes = [(picture(piece.sheet, chance, wear=0).grey, piece.text) for piece in pieces]
    sets["composed envelopes"] = on_set(OneReader(grammar="zip", threads=1), envelopes, peer)
    sets["composed forms"] = on_forms(sources, peer)
    save(
        "documents",
        {
            "machine": machine(),
            "sha256": lenet.model_info("numbers").sha256,
            "sets": sets,
            "hard pages": sum(
                (on_hard_page(*each) for kind in ("table", "form") for each in hard_pages(kind)), Counter()
            ),
        },
    )


if __name__ == "__main__":
    main()
