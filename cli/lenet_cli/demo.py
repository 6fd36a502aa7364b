"""`lenet demo`."""

from typing import Annotated

from typer import Option

from lenet.text import for_terminal
from lenet_cli.options import MODEL_HELP, Port
from lenet_cli.serving import serve

EPILOG = "The first run downloads onnxruntime-web. Ctrl-C stops the server."


def run(
    models: Annotated[
        list[str] | None,
        Option("-m", "--model", metavar="MODEL", help=f"offer only this, and any other -m: {MODEL_HELP}"),
    ] = None,
    port: Port = 0,
    output: Annotated[
        str | None,
        Option("-o", "--output", metavar="FOLDER", help="write a static site to this new folder instead"),
    ] = None,
) -> None:
    """Serve a page on which to draw a digit or a number, and watch the network read it."""
    from lenet.web.demo import site
    from lenet.web.server import server_of

    if output is not None:
        site.write_site(output, models or ())
        print(for_terminal(output))
        return
    serve(server_of(site.site_of(models or ()).get, port))
