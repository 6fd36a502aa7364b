"""The `lenet` command: its subcommands, and how each kind of failure ends."""

import io
import os
import signal
import sys
import warnings
from typing import Annotated

import typer

from lenet import LenetError, UsageError
from lenet_cli import classify, export, info, listing, train
from lenet_cli.console import FAILURE, WRONG_USAGE, complain

app = typer.Typer(
    add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
)
app.command("classify")(classify.run)
app.command("list")(listing.run)
app.command("info")(info.run)
app.command("train")(train.run)
app.command("export")(export.run)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"lenet-zoo {version('lenet-zoo')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """LeNets as small ONNX files. Start with: lenet classify digit.png"""


def main() -> None:
    # numpy's BLAS would start a thread per core, and no command multiplies matrices with it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if hasattr(signal, "SIGPIPE"):  # End as other tools do when `head` closes the pipe.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    warnings.filterwarnings("ignore", module="PIL")  # Odd EXIF and large sizes are dealt with.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        app(prog_name="lenet")
    except (LenetError, OSError) as error:
        complain(str(error))
        sys.exit(WRONG_USAGE if isinstance(error, UsageError) else FAILURE)
