"""Lets Ctrl-C end a run between two pages, so that those that are done can be saved."""

import signal
from collections.abc import Iterable, Iterator
from typing import Self, TypeVar

Page = TypeVar("Page")


class CtrlC:
    """Within `with`, Ctrl-C breaks off only the wait for the next page. It never breaks off saving."""

    def __init__(self) -> None:
        self.has_stopped_the_run = False
        self._was_pressed = False
        self._is_waiting = False

    def __enter__(self) -> Self:
        self._handler_before = signal.getsignal(signal.SIGINT)
        if self._handler_before != signal.SIG_IGN:  # A shell's background job ignores Ctrl-C.
            signal.signal(signal.SIGINT, self._on_press)
        return self

    def __exit__(self, *_: object) -> None:
        signal.signal(signal.SIGINT, self._handler_before)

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
