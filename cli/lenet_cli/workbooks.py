"""`-o FILE.xlsx` of `table` and `form`: its flags, saving, and the advice that follows."""

import os
import shlex
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from lenet import UsageError
from lenet.documents.workbook_file import free_name, require_replaceable_workbook, save_partial, save_whole
from lenet.errors import extra_needed_for
from lenet_cli.console import complain
from lenet_cli.interrupts import CtrlC

if TYPE_CHECKING:
    from lenet import Reading

Force = Annotated[bool, Option("--force", help="let -o replace a file that someone else has saved")]
After = Annotated[
    str | None, Option(metavar="FILE:PAGE", help="go on after this page, where Ctrl-C stopped a run")
]


def _quoted(words: list[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _this_command(with_flags: list[str], without: tuple[str, ...] = ()) -> str:
    """The running command line, with other flags in place of -o, --force and the options `without`."""
    command, *rest = sys.argv[1:]
    long_options = ("--output", *without)
    joined_to_a_value = ("-o", *(f"{option}=" for option in long_options))
    kept: list[str] = []
    words = iter(rest)
    for word in words:
        if word == "--":  # Only file names follow.
            kept += [word, *words]
        elif word in ("-o", *long_options):
            next(words, None)
        elif word != "--force" and not word.startswith(joined_to_a_value):
            kept.append(word)
    return _quoted(["lenet", command, *with_flags, *kept])


def _review_commands(stem: str) -> str:
    results = f"{stem}.jsonl"
    review = _quoted(["lenet", "review", results, "-o", f"{stem}-checked"])
    return f"{_this_command(['--json'])} > {_quoted([results])}; {review}"


class WorkbookWriter:
    """Writes a run's items as a workbook. It checks its path at once, before any page is read."""

    def __init__(self, output: str, has_other_format: bool, force: bool = False) -> None:
        with extra_needed_for("a workbook", "documents"):
            from lenet.documents.workbook import Workbook

        if has_other_format:
            raise UsageError("give only one of --json, --csv and -o")
        if not output.lower().endswith(".xlsx"):
            raise UsageError(f"-o writes a workbook, so '{output}' must end in .xlsx; for text use --csv")
        self._lay_out, self._path, self._force = Workbook, Path(output), force
        require_replaceable_workbook(self._path, force)
        self.ctrl_c = CtrlC()
        self._last: Reading | None = None

    def _noting_the_last(self, items: Iterable["Reading"]) -> Iterator["Reading"]:
        for item in items:
            self._last = item
            yield item

    def _stop_notice(self, last: "Reading") -> list[str]:
        flags = [f"--after={last.source}:{last.page + 1}", "-o", str(free_name(self._path, "rest"))]
        return [
            f"stopped after page {last.page + 1} of {last.source}",
            f"to read the rest: {_this_command(flags, without=('--after',))}",
        ]

    def __call__(self, items: Iterable["Reading"]) -> None:
        workbook = self._lay_out(self._noting_the_last(items))
        if not (self._last and workbook.has_anything):
            reason = "stopped" if self.ctrl_c.has_stopped_the_run else workbook.reason
            if reason:  # An error has had its own message.
                complain(f"nothing was read ({reason}), so {self._path} was not written")
            return
        if self.ctrl_c.has_stopped_the_run:
            advice = self._stop_notice(self._last)
            saved = save_partial(workbook.close(advice), self._path)
        else:
            saved = save_whole(workbook.close(), self._path, self._force)
            review = f"to check them in the browser: {_review_commands(str(saved.with_suffix('')))}"
            advice = [review] if workbook.tally.to_check else []
        complain(f"{saved}: " + ", ".join(f"{count:,} {what}" for what, count in workbook.tally.rows()))
        for line in advice:
            complain(line)
