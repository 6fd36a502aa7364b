"""`lenet table`."""

from collections.abc import Iterable
from typing import Annotated

from typer import Option

import lenet
from lenet.errors import extra_needed_for
from lenet.models.names import DEFAULT_READER
from lenet.text import for_terminal
from lenet_cli import options
from lenet_cli.answers import writer_of
from lenet_cli.pages import read_pages
from lenet_cli.workbooks import After, Force, WorkbookWriter

EPILOG = f"The grammar is decimal unless you give another. {options.EXIT_STATUSES}"


def _print_grids(cells: Iterable["lenet.Cell"]) -> None:
    from lenet.documents.results import grids_of

    for first, grid in grids_of(cell for cell in cells if not cell.error):
        what = (
            f"table {(first.table or 0) + 1}"
            if grid
            else f"rejected: {first.reject}{f' ({first.note})' if first.note else ''}"
        )
        print(for_terminal(f"{first.source}, page {first.page + 1}: {what}"))
        widths = [max(1, *map(len, column)) for column in zip(*grid, strict=True)]
        for row in grid:
            print(for_terminal(f"| {' | '.join(map(str.rjust, row, widths))} |"))


def run(
    inputs: options.Inputs,
    model: options.ModelOption = DEFAULT_READER,
    as_json: options.Json = False,
    as_csv: options.Csv = False,
    long: Annotated[bool, Option("--long", help="with --csv, a row for each cell that is not blank")] = False,
    output: options.Workbook = None,
    force: Force = False,
    after: After = None,
    max_error: options.MaxError = None,
    margin: options.Margin = None,
    no_reject: options.NoReject = False,
    grammar: options.Grammar = None,
    pattern: options.Pattern = None,
    ignore_marks: options.IgnoreMarks = False,
    range: options.Range = None,
    decimals: options.Decimals = None,
    one_of: options.OneOf = None,
    check_digit: options.CheckDigit = None,
    ignore_words: options.IgnoreWords = False,
    decimal_mark: options.DecimalMark = None,
    brackets: options.Brackets = None,
    template: Annotated[
        str | None, Option(metavar="FILE.toml", help="each column's facts, and the sums")
    ] = None,
    no_words: options.NoWords = False,
    pages: options.Pages = None,
    show: Annotated[str | None, Option(metavar="PNG", help="draw the cells and their answers")] = None,
    threads: options.Threads = None,
) -> int:
    """Read the tables on each page, cell by cell."""
    with extra_needed_for("reading tables", "documents"):
        from lenet.documents.tables.reader import TableReader
    if long and not as_csv:
        raise lenet.UsageError("--long goes with --csv")
    write = writer_of(lenet.Cell, as_json, as_csv, _print_grids, lenet.Cell.long_rows if long else None)
    if output is not None:
        write = WorkbookWriter(output, as_json or as_csv, force)
    settings = options.reject_rule(max_error, margin, no_reject) | options.expected_among(locals())
    reader = TableReader(
        model, template=template, words=not no_words, threads=threads, pages=pages, **settings
    )
    return read_pages(reader, inputs, show, write, after)
