"""What `demo`, `review` and `template` share."""

import os
import sys
import threading
from typing import TYPE_CHECKING

from lenet_cli.console import complain

if TYPE_CHECKING:
    from http.server import HTTPServer


def serve(server: "HTTPServer") -> None:
    import webbrowser

    with server:
        print(address := f"http://127.0.0.1:{server.server_port}/", flush=True)
        complain("serving; Ctrl-C stops it")
        # With no screen, a text browser would take over the terminal.
        has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
        if sys.stdout.isatty() and has_screen:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
