"""Messages, tables and exit statuses."""

import io
import logging
import os
import re
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from lenet import LenetError
from lenet.text import for_terminal

FAILURE, WRONG_USAGE, REJECTED, INTERRUPTED = 1, 2, 3, 130


def _discard(descriptor: int) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def prepare_streams() -> None:
    if sys.stderr is None:
        _discard(2)
        sys.stderr = open(2, "w", closefd=False)  # noqa: SIM115
    if sys.stdout is None:
        raise LenetError("standard output is closed")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)


def drop_unwritten_output() -> None:
    """Python would try again as it exits, and report a full disk a second time."""
    try:
        print(end="", flush=True)
    except OSError:
        _discard(1)


def end_as_on_a_closed_pipe() -> NoReturn:
    """Quietly, as other tools do under `head`. Until now SIGPIPE is ignored, as a server may hang up."""
    _discard(1)
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.raise_signal(signal.SIGPIPE)
    sys.exit(FAILURE)


def end_as_interrupted() -> NoReturn:
    """Python waits for running threads as it exits. Another Ctrl-C then ends it without a traceback."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(INTERRUPTED)


def complain(message: str) -> None:
    # On a terminal, first wipe the progress bar's line.
    wipe = "\r\x1b[K" if sys.stderr.isatty() else ""
    sys.stderr.write(
        f"{wipe}lenet: {for_terminal(message)}\n"
    )  # In one piece, as threads may complain at once.


def _only_waits(record: logging.LogRecord) -> bool:
    """The Hub's client logs every step of a retry. Where the Hub asks it to wait, that may be for minutes."""
    if wait := re.match(r"(?:Rate limited\. Waiting|Retrying in) (\d+)", record.getMessage()):
        complain(f"the Hub is busy or out of reach; trying again in {wait[1]} s")
    return False


class Messages(logging.Handler):
    """Prints what the library logs. An error there, such as one unreadable image, fails the command."""

    def __init__(self) -> None:
        super().__init__()
        self.had_error = False
        self._said: set[str] = set()  # When models are compared, each one meets the same unreadable image.

    @classmethod
    def install(cls) -> "Messages":
        logger, handler = logging.getLogger("lenet"), cls()
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
        logger.propagate = False
        retries = logging.getLogger("huggingface_hub.utils._http")
        retries.setLevel(logging.WARNING)
        retries.addFilter(_only_waits)
        return handler

    def emit(self, record: logging.LogRecord) -> None:
        self.had_error |= record.levelno >= logging.ERROR
        message = record.getMessage()
        if message not in self._said:
            self._said.add(message)
            complain(message)


def mute_native_libraries() -> None:
    """libtiff reports damage itself, under a made-up file name. Python's messages still show."""
    sys.stderr = open(os.dup(2), "w", buffering=1, errors="backslashreplace")  # noqa: SIM115
    _discard(2)


def print_table(rows: Sequence[Sequence[str]], align: str) -> None:
    """`align` has a "<" or a ">" for each column."""
    cells = [[for_terminal(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print(
            "  ".join(
                f"{cell:{side}{width}}" for cell, side, width in zip(row, align, widths, strict=True)
            ).rstrip()
        )
