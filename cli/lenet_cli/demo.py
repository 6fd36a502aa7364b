"""`lenet demo`."""

import os
import signal
import sys
import threading
from argparse import ArgumentParser, Namespace

from lenet.text import for_terminal
from lenet_cli.console import complain
from lenet_cli.options import MODEL_HELP


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "The first run downloads onnxruntime-web. Ctrl-C stops the server."
    parser.add_argument(
        "-m", "--model", action="append", default=[], help=f"offer only this, and any other -m: {MODEL_HELP}"
    )
    parser.add_argument("--port", type=int, default=0, help="by default any free one")
    parser.add_argument(
        "-o", "--output", metavar="FOLDER", help="write a static site to this new folder instead"
    )


def run(given: Namespace) -> None:
    """Serve a page on which to draw a digit and watch the network read it."""
    import webbrowser

    from lenet.web.demo import site

    if given.output is not None:
        site.write_site(given.output, given.model)
        print(for_terminal(given.output))
        return
    if hasattr(signal, "SIGPIPE"):  # A closed tab must not end the server.
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    with site.server_of(site.site_of(given.model), given.port) as server:
        print(address := f"http://127.0.0.1:{server.server_port}/")
        complain("serving; Ctrl-C stops it")
        # With no screen, a text browser would take over the terminal.
        if sys.stdout.isatty() and (
            sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
        ):
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
