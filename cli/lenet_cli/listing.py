"""`lenet list`."""

import json
from itertools import groupby
from typing import Annotated

from typer import Option

import lenet
from lenet.models.catalogue import FOR_REAL_WORK, HISTORY, shipped_records
from lenet.models.names import ALIASES
from lenet.models.record import Record
from lenet.text import percent
from lenet_cli.console import print_table

HEADER = ("name", "year", "parameters", "connections", "error", "paper's", "also called")


def _row_of(record: Record) -> tuple[str, ...]:
    errors = ("-" if error is None else percent(error) for error in (record.test_error, record.paper_error))
    aliases = ", ".join(alias for alias, name in ALIASES.items() if name == record.name)
    year = str(HISTORY.get(record.name) or "ours")
    return record.name, year, f"{record.parameters:,}", f"{record.connections:,}", *errors, aliases


def _print_family(records: list[Record]) -> None:
    """In groups that were measured on the same images, with the columns aligned across all of them."""
    columns = zip(HEADER, *map(_row_of, records), strict=True)
    widths = [max(map(len, column)) for column in columns]

    def print_row(row: tuple[str, ...]) -> None:
        cells = (f"{cell:{side}{width}}" for cell, side, width in zip(row, "<>>>>><", widths, strict=True))
        print(f"  {'  '.join(cells)}".rstrip())

    print_row(HEADER)
    for data, group in groupby(records, lambda record: record.results[0].data):
        print(f"\nMeasured on {data}:")
        for record in group:
            print_row(_row_of(record))


def run(
    as_json: Annotated[bool, Option("--json", help="print a line of JSON for each model")] = False,
) -> None:
    """List the models that come with this package."""
    if as_json:
        for model in lenet.list_models():
            print(json.dumps(vars(model)))
        return
    print("For real work, take one of these. `lenet info NAME` gives its results.\n")
    print_table([(f"  {alias}", use, ALIASES[alias]) for alias, use in FOR_REAL_WORK.items()], "<<<")
    print("\nThe family, in the order of its history. Compare errors only within a group.\n")
    _print_family(list(shipped_records().values())[len(FOR_REAL_WORK) :])
