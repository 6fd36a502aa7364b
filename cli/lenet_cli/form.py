"""`lenet form`."""

from typing import Annotated

from typer import Option

import lenet
from lenet.errors import extra_needed_for
from lenet.models.names import DEFAULT_READER
from lenet_cli import options
from lenet_cli.answers import writer_of
from lenet_cli.pages import read_pages
from lenet_cli.workbooks import After, Force, WorkbookWriter

EPILOG = options.EXIT_STATUSES


def run(
    inputs: options.Inputs,
    template: Annotated[str, Option(metavar="FILE.toml", help="the form's image, and its fields' boxes")],
    model: options.ModelOption = DEFAULT_READER,
    as_json: options.Json = False,
    as_csv: options.Csv = False,
    output: options.Workbook = None,
    force: Force = False,
    after: After = None,
    max_error: options.MaxError = None,
    margin: options.Margin = None,
    no_reject: options.NoReject = False,
    decimal_mark: options.DecimalMark = None,
    brackets: options.Brackets = None,
    no_words: options.NoWords = False,
    pages: options.Pages = None,
    show: Annotated[str | None, Option(metavar="PNG", help="draw the boxes where they fell")] = None,
    threads: options.Threads = None,
) -> int:
    """Read the fields of a form on each page."""
    with extra_needed_for("reading forms", "documents"):
        from lenet.documents.forms.reader import FormReader
    write = writer_of(lenet.Field, as_json, as_csv)
    if output is not None:
        write = WorkbookWriter(output, as_json or as_csv, force)
    rule = options.reject_rule(max_error, margin, no_reject)
    reader = FormReader(
        template,
        model,
        threads=threads,
        pages=pages,
        words=not no_words,
        decimal_mark=decimal_mark,
        brackets=brackets,
        **rule,
    )
    return read_pages(reader, inputs, show, write, after)
