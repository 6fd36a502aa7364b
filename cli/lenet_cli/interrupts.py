"""Lets Ctrl-C end a run between two pages, so that those that are done can be saved."""

import signal
from collections.abc import Iterable, Iterator
from typing import Self, TypeVar

Page = TypeVar("Page")

# `kill`, `timeout` and a closed terminal count as Ctrl-C too. Windows has no SIGHUP.
STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class CtrlC:
    """Within `with`, Ctrl-C breaks off only the wait for the next page. It never breaks off saving."""

    def __init__(self) -> None:
        self.has_stopped_the_run = False
        self._was_pressed = False
        self._is_waiting = False

    def __enter__(self) -> Self:
        self._handlers_before = {stop: signal.getsignal(stop) for stop in STOP_SIGNALS}
        for stop, handler in self._handlers_before.items():
            if handler != signal.SIG_IGN:  # A background job ignores Ctrl-C, and `nohup` a closed terminal.
                signal.signal(stop, self._on_press)
        return self

    def __exit__(self, *_: object) -> None:
        for stop, handler in self._handlers_before.items():
            signal.signal(stop, handler)

    def _on_press(self, *_: object) -> None:
        self._was_pressed = True
        if self._is_waiting:
            self._is_waiting = False
            raise KeyboardInterrupt

    def _next(self, pages: Iterator[Page]) -> Page | None:
        self._is_waiting = True
        try:
            if self._was_pressed:
                raise KeyboardInterrupt
            return next(pages, None)
        finally:
            self._is_waiting = False

    def until_pressed(self, pages: Iterable[Page]) -> Iterator[Page]:
        remaining = iter(pages)
        try:
            while (page := self._next(remaining)) is not None:
                yield page
        except KeyboardInterrupt:
            self.has_stopped_the_run = True
