"""The last line of `read`, `table` and `form`: how many items wait for `--decimal-mark` or `--brackets`."""

from typing import Any

from lenet_cli.console import complain

FLAGS = ("--decimal-mark", "--brackets")


class Waiting:
    """Counts the items whose note names one of the flags."""

    def __init__(self) -> None:
        self._items = 0
        self._flags: set[str] = set()

    def counted(self, page: list[Any]) -> list[Any]:
        for item in page:
            if flags := {flag for flag in FLAGS if flag in (item.note or "")}:
                self._items += 1
                self._flags |= flags
        return page

    def report(self) -> None:
        if self._items:
            count = "1 item waits" if self._items == 1 else f"{self._items:,} items wait"
            complain(f"{count} for {' or '.join(flag for flag in FLAGS if flag in self._flags)}")
