"""Messages, tables and exit statuses."""

import logging
import os
import sys
from collections.abc import Sequence

from lenet.text import for_terminal

FAILURE, WRONG_USAGE, REJECTED, INTERRUPTED = 1, 2, 3, 130


def complain(message: str) -> None:
    # On a terminal, first wipe the progress bar's line.
    wipe = "\r\x1b[K" if sys.stderr.isatty() else ""
    print(f"{wipe}lenet: {for_terminal(message)}", file=sys.stderr)


class Messages(logging.Handler):
    """Prints what the library logs. An error there, such as one unreadable image, fails the command."""

    had_error = False

    @classmethod
    def install(cls) -> "Messages":
        logger, handler = logging.getLogger("lenet"), cls()
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
        logger.propagate = False
        return handler

    def emit(self, record: logging.LogRecord) -> None:
        self.had_error |= record.levelno >= logging.ERROR
        complain(record.getMessage())


def mute_native_libraries() -> None:
    """libtiff reports damage itself, under a made-up file name. Python's messages still show."""
    sys.stderr = open(os.dup(2), "w", buffering=1, errors="backslashreplace")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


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
