"""The `lenet` command: its subcommands, and how each kind of failure ends.

Typer is imported only within `main`, where Ctrl-C gives no traceback and no garbage is collected.
"""

import gc
import os
import sys
import warnings
from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, cast

from lenet import LenetError, UsageError
from lenet_cli import console
from lenet_cli.console import FAILURE, INTERRUPTED, WRONG_USAGE, Messages, complain

if TYPE_CHECKING:
    from typer.core import TyperGroup

COMMANDS = (
    "classify", "read", "table", "form", "template", "review", "list", "info",
    "eval", "calibrate", "train", "export", "pull", "publish", "demo",
)  # fmt: skip
MODULES = {"list": "listing", "eval": "evaluate"}  # The others have their command's name.


def command_line(names: Iterable[str]) -> "TyperGroup":
    """The program with these subcommands."""
    from typer.main import get_command

    from lenet_cli.app import app
    from lenet_cli.help import Command

    for name in names:
        module = import_module(f"lenet_cli.{MODULES.get(name, name)}")
        app.command(name, cls=Command, epilog=getattr(module, "EPILOG", None))(module.run)
    return cast("TyperGroup", get_command(app))


def _run(words: list[str]) -> int | None:
    from typer import TyperException

    command = words[0] if words and words[0] in COMMANDS else None
    program = command_line([command] if command else COMMANDS)  # Building the others would slow every start.
    gc.freeze()  # What the imports made stays, so no collection need look at it.
    gc.enable()
    messages = Messages.install()
    try:
        # Given the words, Typer expands no wildcard in them on Windows, which would spoil a --pattern.
        status: int | None = program.main(words, "lenet", standalone_mode=False)
    except TyperException as error:
        cause = error.format_message().rstrip(".")
        raise UsageError(f"{cause}; see {f'lenet {command}' if command else 'lenet'} --help") from error
    sys.stdout.flush()
    return FAILURE if messages.had_error and status != INTERRUPTED else status


def main() -> None:
    gc.disable()  # until the command is built
    gc.set_threshold(50_000)  # Later imports too make many objects and no garbage.
    # numpy's BLAS would start a thread per core, and our matrices are too small to gain from that.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The Hub's client would log each retry and draw a bar for each small file.
    os.environ.setdefault("HF_HUB_VERBOSITY", "critical")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # Typer's pydantic would search every package.
    warnings.filterwarnings("ignore", module="PIL")  # Odd EXIF and large sizes are dealt with.
    try:
        console.prepare_streams()
        status = _run(sys.argv[1:])
        if status == INTERRUPTED:
            console.end_as_interrupted()
        sys.exit(status)
    except KeyboardInterrupt:
        console.end_as_interrupted()
    except (LenetError, OSError) as error:
        complain(str(error))
        console.drop_unwritten_output()
        sys.exit(WRONG_USAGE if isinstance(error, UsageError) else FAILURE)
    finally:
        gc.freeze()  # Spares the collections that Python runs as it exits.
