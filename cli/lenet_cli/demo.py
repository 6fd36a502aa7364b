"""`lenet demo`."""

import os
import sys
import threading
from typing import Annotated

from typer import Option

from lenet.text import for_terminal
from lenet_cli.console import complain
from lenet_cli.options import MODEL_HELP

EPILOG = "The first run downloads onnxruntime-web. Ctrl-C stops the server."


def run(
    models: Annotated[
        list[str] | None,
        Option("-m", "--model", metavar="MODEL", help=f"offer only this, and any other -m: {MODEL_HELP}"),
    ] = None,
    port: Annotated[int, Option(metavar="N", help="0 takes any free one")] = 0,
    output: Annotated[
        str | None,
        Option("-o", "--output", metavar="FOLDER", help="write a static site to this new folder instead"),
    ] = None,
) -> None:
    """Serve a page on which to draw a digit and watch the network read it."""
    import webbrowser

    from lenet.web.demo import site

    if output is not None:
        site.write_site(output, models or ())
        print(for_terminal(output))
        return
    with site.server_of(site.site_of(models or ()), port) as server:
        print(address := f"http://127.0.0.1:{server.server_port}/")
        complain("serving; Ctrl-C stops it")
        # With no screen, a text browser would take over the terminal.
        if sys.stdout.isatty() and (
            sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
        ):
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
