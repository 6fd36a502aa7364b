"""Reads a roster: the list of numbers for `one_of`, each with its other cells, such as a name."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from lenet.errors import DataError
from lenet.inference.user_tables import SAMPLED_ROWS, TableRow, read_user_table
from lenet.reading.decoding.facts import Roster

# Leading ones, which a spreadsheet drops. The longest codes in common use have 13 digits.
MOST_LOST_ZEROS = 12
MOST_TITLE_ROWS = 6  # with the header
_NUMBER = re.compile(r"[-+.,/:$€£¥₹ ]*[0-9][-+.,'/: 0-9]*")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(?P<mark>[,.'])[0-9]{3}((?P=mark)[0-9]{3})*")
_NUMBERS_HEADER = re.compile(r"(.*[ _-])?id|(student |roll |id )?(number|no|nr)\.?|code", re.IGNORECASE)

Spelling = Callable[[str], str | None]  # from what is written to its label; None if the grammar refuses it


def _bare(cell: str) -> str:
    """Without what makes a spreadsheet keep leading zeros, and without spaces between groups."""
    return "".join(re.sub(r"""^(?:'(.*)|="(.*)")$""", r"\1\2", cell).split())


def _is_a_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(_bare(cell).upper().replace("E+", "")))


def _without_grouping(text: str, spell: Spelling, has_decimal_commas: bool) -> str:
    """Turns 1,000 into 1000. Raises ValueError where the grammar could as well take it for 1."""
    grouped = _THOUSANDS.fullmatch(text)
    if not grouped:
        return text
    plain = text.replace(grouped["mark"], "")
    label = spell(text)
    if label is None:
        return plain
    has_three_decimals = label == text.replace(",", ".")
    is_its_decimal_mark = grouped["mark"] == "." or has_decimal_commas
    if (
        "." in label
        and spell(plain) not in (None, label)
        and not (is_its_decimal_mark and has_three_decimals)
    ):
        raise ValueError(f"{text} may be {plain} or {label}; save it with a decimal point and no other mark")
    return text


def _label_of(cell: str, spell: Spelling, has_decimal_commas: bool) -> str:
    """The label that a reader gives for this entry. Raises ValueError with the cause if there is none."""
    text = _bare(cell)
    if re.fullmatch(r"[0-9.,]+E\+[0-9]+", text, re.IGNORECASE):
        raise ValueError(f"a spreadsheet has shortened a number to {text}; format its column as text")
    text = _without_grouping(text, spell, has_decimal_commas)
    if label := spell(text):
        return label
    # pandas writes a column of whole numbers with a gap in it as 1234.0.
    whole = _without_grouping(re.sub(r"[.,]0+$", "", text), spell, has_decimal_commas)
    for lost_zeros in range(MOST_LOST_ZEROS + 1):
        if label := spell("0" * lost_zeros + whole):
            return label
    raise ValueError(f"'{cell}' is no number that the grammar allows")


def roster_of(
    rows: Iterable[TableRow], spell: Spelling, headers: tuple[str, ...] = (), has_decimal_commas: bool = False
) -> Roster:
    """From rows that each start with their number. `headers` name the cells after it."""
    entries: dict[str, tuple[str, ...]] = {}
    for row in rows:
        others = tuple(" ".join(row.cell(column).split()) for column in range(1, len(headers) + 1))
        try:
            label = _label_of(row.cells[0], spell, has_decimal_commas)
            if entries.setdefault(label, others) != others:
                raise ValueError(f"{label} is listed twice, with different cells beside it")
        except ValueError as error:
            place = f"line {row.line}: " if row.line else ""
            raise DataError(f"{place}{error}") from None
    if not entries:
        raise DataError("it lists no number")
    width = max(map(len, entries))  # A spreadsheet may have dropped leading zeros.
    padded = {label.zfill(width): others for label, others in entries.items() if label.isdigit()}
    return Roster(padded | entries, headers)


def _without_margin(rows: list[TableRow]) -> list[TableRow]:
    """Drops the empty columns on the left, as of a table that starts in a sheet's column B."""
    margin = min((next(at for at, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    return [TableRow(row.line, row.cells[margin:]) for row in rows]


def _without_titles(rows: list[TableRow]) -> list[TableRow]:
    """Drops the rows above the header that hold one cell alone. Such a title may be a number, like a year."""
    for at, row in enumerate(rows[:MOST_TITLE_ROWS]):
        if any(row.cells[1:]):
            is_header = not _is_a_number(row.cells[0])
            return rows[at:] if is_header else rows
    return rows


def _numbers_column(rows: list[TableRow]) -> int:
    """The first column, unless it holds only words. Then the only one with numbers, or the one so named."""
    sample = rows[:SAMPLED_ROWS]
    first_entry = next((at for at, row in enumerate(sample) if any(map(_is_a_number, row.cells))), None)
    if first_entry is None or any(_is_a_number(row.cells[0]) for row in sample):
        return 0
    above, entries = sample[:first_entry], sample[first_entry:]
    columns = sorted({at for row in entries for at, cell in enumerate(row.cells) if _is_a_number(cell)})
    named = [at for at in columns if any(_NUMBERS_HEADER.fullmatch(row.cell(at)) for row in above)]
    is_first_named = any(_NUMBERS_HEADER.fullmatch(row.cells[0]) for row in above)
    if (is_first_named or not named) and all(re.search("[0-9]", row.cells[0]) for row in entries):
        return 0  # These are codes with letters, and to pass over them would match the wrong column.
    columns = named or columns
    if len(columns) > 1:
        raise DataError(
            f"columns {columns[0] + 1} and {columns[1] + 1} could each hold the numbers; "
            "put the right one first, or name it `id`"
        )
    return columns[0]


def _moved_to_front(row: TableRow, column: int) -> TableRow:
    return TableRow(row.line, [row.cell(column), *row.cells[:column], *row.cells[column + 1 :]])


def _header_and_entries(rows: list[TableRow]) -> tuple[list[str], list[TableRow]]:
    """The header's cells, or none, and the rows below it that start with something."""
    first_entry = next((at for at, row in enumerate(rows) if _is_a_number(row.cells[0])), len(rows))
    above = rows[:first_entry]
    while len(above) > 1 and not above[-1].cells[0] and any(any(row.cells[1:]) for row in above[:-1]):
        above.pop()  # An entry that has no number.
    header = above[-1].cells if above else []
    entries = [row for row in rows[first_entry:] if row.cells[0] and row.cells != header]  # Lists get joined.
    if len(above) > 1 and any(above[-2].cells[1:]):
        is_mistyped_entry = 2 * sum(map(str.isdigit, header[0])) > len(header[0])
        if is_mistyped_entry:
            raise DataError(f"line {above[-1].line}: '{header[0]}' is no number that the grammar allows")
    counts_rows = [row.cells[0] for row in entries[:2]] in (["0", "1"], ["1", "2"])
    if header and not header[0] and counts_rows:
        raise DataError("its first column only counts the rows; save it without that index")
    return header, entries


def _require_whole_numbers(header: list[str], entries: list[TableRow], spell: Spelling) -> None:
    """Refuses a CSV file whose commas may as well lie within its numbers, as in 1,000 or 12,5."""
    parted = [row for row in entries if len(row.cells) > 1]
    joined = [",".join(row.cells) for row in parted]
    if parted and len(header) <= 1 and all(spell(text) or _THOUSANDS.fullmatch(text) for text in joined):
        raise DataError(
            f"line {parted[0].line}: {joined[0]} may be one number or two cells; "
            "give the table a header with a name for each column"
        )


def _names_of_other_cells(header: list[str], entries: list[TableRow], numbers_column: int) -> tuple[str, ...]:
    """A distinct name for each column after the numbers, up to the last one that is filled."""
    last_filled = max((at for row in entries for at, cell in enumerate(row.cells) if cell), default=0)
    names: list[str] = []
    for at in range(1, last_filled + 1):
        place_in_file = at if at <= numbers_column else at + 1
        name = " ".join(TableRow(0, header).cell(at).split()) or f"column {place_in_file}"
        names.append(f"{name} {place_in_file}" if name in names else name)
    return tuple(names)


def load_roster(path: Path, spell: Spelling) -> Roster:
    table = read_user_table(path, _is_a_number)
    try:
        rows = _without_titles(_without_margin(table.rows))
        column = _numbers_column(rows)
        header, entries = _header_and_entries([_moved_to_front(row, column) for row in rows])
        if table.delimiter == ",":
            _require_whole_numbers(header, entries, spell)
        names = _names_of_other_cells(header, entries, column)
        return roster_of(entries, spell, names, has_decimal_commas=table.delimiter == ";")
    except DataError as error:
        raise DataError(f"{path}: {error}") from None
