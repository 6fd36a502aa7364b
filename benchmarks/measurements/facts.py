"""What known facts and sums gain, and what false ones cost.

python -m benchmarks.measurements.facts
"""

import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cv2

import lenet
from benchmarks.common import machine, save
from benchmarks.measurements.documents import with_test_digits
from benchmarks.measurements.number_sets import crops_of, widest
from benchmarks.measurements.table_sets import ANY_TABLE_SETS, on_table, scored, truths_of
from lenet.documents.forms.reader import FormReader
from lenet.documents.tables.reader import TableReader
from lenet.synthetic.camera.picture import View, picture
from lenet.synthetic.chance import Chance
from lenet.synthetic.glyphs.sources import Sources
from lenet.synthetic.pages.forms import Design

SHEETS, ODD_SHEETS, PUPILS, LARGE_ROSTER = 60, 20, 30, 100_000
NAMES = ("student", "q1", "q2", "q3", "q4", "total")
# For each set: a table's template, and how many header rows its pages have.
WEATHER = "header_rows = {}\n[columns.day]\n[columns.hour]\nrepeat = 25\ndecimals = 3\nrange = [0, 9.999]"
RAINFALL = """header_rows = 4
total_row = true
sums = ["total = year"]
[columns.month]
summed = false
[columns.year]
repeat = 10
decimals = 2
[columns.total]
decimals = 2"""


def mark_sheets(folder: Path) -> dict[str, Counter[str]]:
    sources, chance = with_test_digits(Sources.load(held_out=True)), Chance("mark sheets")
    design = Design.any(sources, chance, cells=(6, 1, 1, 1, 1, 1))
    design = replace(
        design, slots=[slot._replace(name=name) for slot, name in zip(design.slots, NAMES, strict=True)]
    )
    numbers = [str(each) for each in chance.sample(range(100_000, 1_000_000), LARGE_ROSTER)]
    plain, pupils = design.write_template(folder).read_text(), numbers[:PUPILS]

    def reader(
        roster: list[str] | None = None, most: int = 10, parts: str = "q1 + q2 + q3 + q4"
    ) -> FormReader:
        text = plain
        if roster:
            (folder / "roster.csv").write_text("\n".join(roster))
            text = f'sums = ["total = {parts}"]\n' + text.replace(
                "student]", 'student]\none_of = "roster.csv"'
            )
            for name in NAMES[1:-1]:
                text = text.replace(f"{name}]", f"{name}]\nrange = [0, {most}]")
        (folder / "form.toml").write_text(text)
        return FormReader(folder / "form.toml", threads=1, words=False)

    def sheet(number: int, odd: str = "") -> tuple[Any, list[str]]:
        student, marks = chance.choice(pupils), [chance.randint(0, 10) for _ in NAMES[1:-1]]
        if odd == "student":  # One digit from a pupil.
            at = chance.randrange(1, len(student))
            student = student[:at] + str((int(student[at]) + chance.randint(1, 9)) % 10) + student[at + 1 :]
        texts = [
            student,
            *map(str, marks),
            str(abs(sum(marks) + chance.choice((-1, 1, 2, 10)) * (odd == "total"))),
        ]
        filled, _ = design.filled(sources, chance, texts)
        return picture(
            filled, chance, View.by_a_phone(filled, chance) if number % 2 else None, wear=0
        ).grey, texts

    readers = {
        "no facts": reader(),
        "facts": reader(pupils),
        "a roster of 100,000": reader(numbers),
        "false facts": reader(numbers[PUPILS : 2 * PUPILS], most=5, parts="q1 + q2 + q3"),
    }
    counts = {name: Counter[str]() for name in readers}
    for page, texts in map(sheet, range(SHEETS)):
        for name, each in readers.items():
            start, items = time.process_time(), each.read(page)
            counts[name] += sum(
                map(scored, items, texts), Counter(milliseconds=round(1000 * (time.process_time() - start)))
            )
    for number, odd in enumerate(("student", "total") * ODD_SHEETS):
        item = readers["facts"].read(sheet(number // 2, odd)[0])[NAMES.index(odd)]
        counts["facts"].update(odd=1, odd_accepted=item.label is not None)
    return counts


def cells() -> dict[str, Counter[str]]:
    facts: dict[str, dict[str, Any]] = {
        "no facts": {"grammar": "decimal"},
        "facts": {"decimals": 1, "range": (0, 999)},
        "false facts": {"decimals": 2, "range": (0, 20)},
    }
    readers, crops = (
        {name: lenet.Reader(threads=1, **each) for name, each in facts.items()},
        crops_of("cells"),
    )
    return {
        name: sum((scored(widest(reader.read(path)), truth) for path, truth in crops), Counter())
        for name, reader in readers.items()
    }


def tables(pages: list[tuple[Path, Any, str]], folder: Path) -> dict[str, Counter[str]]:
    counts = {"no facts": Counter[str](), "facts": Counter[str]()}
    for path, rows, template in pages:
        (folder / "table.toml").write_text(template)
        for name, given in zip(counts, (None, folder / "table.toml"), strict=True):
            reader, start = TableReader(template=given, words=False, threads=1), time.process_time()
            counts[name] += on_table(reader.read(path), rows, path.parent.name in ANY_TABLE_SETS) + Counter(
                milliseconds=round(1000 * (time.process_time() - start))
            )
    return counts


def main() -> None:
    cv2.setNumThreads(1)
    weather = [(path, rows, WEATHER.format(1 + (rows[1][0] != "1"))) for path, rows in truths_of("weather")]
    rainfall = [(path, rows, RAINFALL) for path, rows in truths_of("assorted") if path.stem == "rainfall"]
    with TemporaryDirectory() as folder:
        sets = {"mark sheets": mark_sheets(Path(folder)), "cells": cells()}
        sets |= {"weather": tables(weather, Path(folder)), "rainfall": tables(rainfall, Path(folder))}
    save("facts", {"machine": machine(), "sha256": lenet.model_info("numbers").sha256, "sets": sets})


if __name__ == "__main__":
    main()
