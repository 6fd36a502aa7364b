"""What `demo`, `review` and `template` share."""

import os
import signal
import sys
import threading
from typing import TYPE_CHECKING, NoReturn

from lenet_cli.console import complain

if TYPE_CHECKING:
    from http.server import HTTPServer

# What a closed terminal or `kill` sends. Windows has only SIGTERM and SIGBREAK, and the others no SIGBREAK.
ENDINGS = [ending for ending in signal.Signals if ending.name in ("SIGHUP", "SIGTERM", "SIGBREAK")]
KILLED = 128  # A shell's status for a signal is this and its number.


def _end(number: int, frame: object) -> NoReturn:
    """Ends by an exception, as Ctrl-C does, so that the command can still write its files."""
    for ending in ENDINGS:  # A closing terminal and its shell each send one.
        signal.signal(ending, signal.SIG_IGN)
    sys.exit(KILLED + number)


def serve(server: "HTTPServer") -> None:
    """Prints the server's address, opens it in a browser, and serves until it is stopped."""
    import webbrowser

    for ending in ENDINGS:
        if signal.getsignal(ending) != signal.SIG_IGN:  # as it is under nohup
            signal.signal(ending, _end)
    with server:
        address = f"http://127.0.0.1:{server.server_port}/"
        print(address, flush=True)
        complain("serving; Ctrl-C stops it")
        # With no screen, a text browser would take over the terminal.
        has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
        if sys.stdout.isatty() and has_screen:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
