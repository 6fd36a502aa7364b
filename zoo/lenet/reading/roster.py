"""Reads the list of numbers for `one_of`, as people and spreadsheets save it."""

import re
from collections.abc import Callable, Iterable
from itertools import islice, zip_longest
from pathlib import Path

from lenet.errors import DataError
from lenet.inference.sheets import DELIMITERS, CsvRow, rows_of, text_of
from lenet.reading.decoding.facts import Roster

SAMPLED_ROWS, MOST_LOST_ZEROS = 100, 12
MOST_TITLES = 6  # rows, with the header
_NUMBER = re.compile(r"[-+.,/:$€£¥₹ ]*[0-9][-+.,'/: 0-9]*")

Spelling = Callable[[str], str | None]  # from what is written to its label


def _bare(cell: str) -> str:
    """Without what makes a spreadsheet keep leading zeros, and without spaces between groups."""
    return "".join(re.sub(r"""^(?:'(.*)|="(.*)")$""", r"\1\2", cell).split())


def _label_of(row: CsvRow, spell: Spelling) -> str:
    text = _bare(row.cells[0])
    if re.fullmatch(r"[0-9.,]+E\+[0-9]+", text, re.IGNORECASE):
        raise ValueError(f"a spreadsheet has shortened a number to {text}; format its column as text")
    # pandas writes a column of whole numbers with a gap in it as 1234.0.
    whole = re.sub(r"[.,]0+$", "", text)
    padded = (whole.zfill(len(whole) + lost) for lost in range(MOST_LOST_ZEROS + 1))
    if not (label := spell(text) or next(filter(None, map(spell, padded)), None)):
        raise ValueError(f"'{row.cells[0]}' is no number that the grammar allows")
    return label


def roster_of(rows: Iterable[CsvRow], spell: Spelling, headers: tuple[str, ...] = ()) -> Roster:
    entries: dict[str, tuple[str, ...]] = {}
    for row in rows:
        try:
            label, others = _label_of(row, spell), tuple(map(row.cell, range(1, len(headers) + 1)))
            if entries.setdefault(label, others) != others:
                raise ValueError(f"{label} is listed twice, with different cells beside it")
        except ValueError as error:
            raise DataError(f"{f'line {row.line}: ' if row.line else ''}{error}") from None
    if not entries:
        raise DataError("it lists no number in its first column")
    width = max(map(len, entries))  # A spreadsheet may have dropped leading zeros.
    padded = {label.zfill(width): others for label, others in entries.items() if label.isdigit()}
    return Roster(padded | entries, headers)


def _is_an_entry(row: CsvRow) -> bool:
    return bool(_NUMBER.fullmatch(_bare(row.cells[0]).upper().replace("E+", "")))


def load_roster(path: Path, spell: Spelling) -> Roster:
    text = text_of(path)

    def entries_under(delimiter: str) -> int:
        return sum(map(_is_an_entry, islice(rows_of(text, delimiter, path), SAMPLED_ROWS)))

    # Where two will do, as for 12,5;Ada, the comma is a decimal one.
    lines = text.splitlines()[:SAMPLED_ROWS]
    named = [
        each for each in DELIMITERS[::-1] if 2 * sum(each in line for line in lines) >= sum(map(bool, lines))
    ]
    if "," not in (lines or [","])[0] and all(re.fullmatch(r"\d*(,\d+)?", line) for line in lines[1:]):
        named = []  # One column, with decimal commas.
    rows = list(rows_of(text, max(named or [";"], key=entries_under), path))
    # A title may be a year. It stands alone in its row, and above a header.
    titles = [at for at, row in enumerate(rows[:MOST_TITLES]) if not _is_an_entry(row) and any(row.cells[1:])]
    start = titles[0] if titles and not any(any(row.cells[1:]) for row in rows[: titles[0]]) else 0
    first = next((at for at in range(start, len(rows)) if _is_an_entry(rows[at])), len(rows))
    above, rows = rows[:first], [row for row in rows[first:] if row.cells[0]]
    header = above[-1].cells if above else [""]
    if len(above) > 1 and any(above[-2].cells[1:]) and 2 * sum(map(str.isdigit, header[0])) > len(header[0]):
        raise DataError(f"{path}: line {above[-1].line}: '{header[0]}' is no number that the grammar allows")
    if not header[0] and len(header) > 1 and [row.cells[0] for row in rows[:2]] in (["0", "1"], ["1", "2"]):
        raise DataError(f"{path}: its first column only counts the rows; save it without that index")
    rows = [row for row in rows if row.cells != header]  # Two lists may have been joined.
    width = max((place for row in rows for place, cell in enumerate(row.cells) if cell), default=0)
    names = [name or f"column {at}" for at, name in zip_longest(range(2, width + 2), header[1 : width + 1])]
    headers = tuple(name if name not in names[:at] else f"{name} {at + 2}" for at, name in enumerate(names))
    try:
        return roster_of(rows, spell, headers)
    except DataError as error:
        raise DataError(f"{path}: {error}") from None
