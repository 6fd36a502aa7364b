"""The `lenet` command: its subcommands, and how each kind of failure ends."""

import gc
import io
import os
import signal
import sys
import warnings
from argparse import ArgumentParser
from typing import NoReturn

from lenet import LenetError, UsageError
from lenet_cli import calibrate, classify, demo, evaluate, export, info, listing, publish, pull, read, train
from lenet_cli.console import FAILURE, INTERRUPTED, WRONG_USAGE, Messages, complain

COMMANDS = {
    "classify": classify,
    "read": read,
    "list": listing,
    "info": info,
    "eval": evaluate,
    "calibrate": calibrate,
    "train": train,
    "export": export,
    "pull": pull,
    "publish": publish,
    "demo": demo,
}


# argparse and not Typer, which with its pydantic takes longer to import than all else that `classify` does.
class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see {self.prog} --help")


def _run(words: list[str]) -> int | None:
    root = Parser("lenet", description="LeNets as small ONNX files. Start with: lenet classify digit.png")
    root.add_argument("--version", action="store_true", help="print the version")
    commands = root.add_subparsers(metavar="COMMAND")
    for name, module in COMMANDS.items():
        summary = module.run.__doc__
        module.add_arguments(commands.add_parser(name, help=summary, description=summary, allow_abbrev=False))
    if words and words[0] in COMMANDS:
        parser = commands.choices[words[0]]
        # Intermixed parsing lets flags stand between the inputs, but it mishandles "--".
        given = (parser.parse_args if "--" in words else parser.parse_intermixed_args)(words[1:])
        messages = Messages.install()
        status: int | None = COMMANDS[words[0]].run(given)
        return FAILURE if messages.had_error else status
    if root.parse_args(words).version:
        from importlib.metadata import version

        print(f"lenet-zoo {version('lenet-zoo')}")
        return None
    root.print_help(sys.stderr)
    return WRONG_USAGE


def main() -> None:
    gc.set_threshold(50_000)  # Imports make many objects and no garbage.
    # numpy's BLAS would start a thread per core, and our matrices are too small to gain from that.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The Hub's client would log each retry and draw a bar for each small file.
    os.environ.setdefault("HF_HUB_VERBOSITY", "critical")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    if hasattr(signal, "SIGPIPE"):  # End as other tools do when `head` closes the pipe.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    warnings.filterwarnings("ignore", module="PIL")  # Odd EXIF and large sizes are dealt with.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        sys.exit(_run(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except (LenetError, OSError) as error:
        complain(str(error))
        sys.exit(WRONG_USAGE if isinstance(error, UsageError) else FAILURE)
    finally:
        gc.freeze()  # Spares the collections that Python runs as it exits.
