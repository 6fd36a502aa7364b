"""`lenet read`."""

from typing import Annotated

from typer import Option

import lenet
from lenet.models.names import DEFAULT_READER
from lenet_cli import options
from lenet_cli.answers import writer_of
from lenet_cli.pages import read_pages

EPILOG = options.EXIT_STATUSES


def run(
    inputs: options.Inputs,
    model: options.ModelOption = DEFAULT_READER,
    as_json: options.Json = False,
    as_csv: options.Csv = False,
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
    one: Annotated[
        bool, Option("--one", help="give only the number that each page is about, such as a cheque's amount")
    ] = False,
    pages: options.Pages = None,
    show: Annotated[
        str | None, Option(metavar="PNG", help="draw the lines, the cuts and the winning path")
    ] = None,
    threads: options.Threads = None,
) -> int:
    """Read the whole numbers or cheque amounts on each page, or say why not."""
    from lenet.documents.one.reader import OneReader

    write, rule = writer_of(lenet.Reading, as_json, as_csv), options.reject_rule(max_error, margin, no_reject)
    expected = options.expected_among(locals())
    reader = (OneReader if one else lenet.Reader)(model, threads=threads, pages=pages, **expected, **rule)
    return read_pages(reader, inputs, show, write)
