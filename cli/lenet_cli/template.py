"""`lenet template`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lenet.errors import extra_needed_for
from lenet.models.names import DEFAULT_READER
from lenet_cli import options
from lenet_cli.console import mute_native_libraries
from lenet_cli.serving import serve

EPILOG = "Nothing is written until you save. Ctrl-C stops the server."


def run(
    form: Annotated[str, Argument(metavar="FORM", help="an image of the form, or a PDF's first page")],
    output: Annotated[
        str, Option("-o", "--output", metavar="FILE.toml", help="the template to write or edit")
    ],
    filled: Annotated[str | None, Option(metavar="FILE", help="a filled page to try it on")] = None,
    model: options.ModelOption = DEFAULT_READER,
    port: options.Port = 0,
) -> None:
    """Draw a form's fields in the browser, for `lenet form`."""
    with extra_needed_for("the template editor", "documents"):
        from lenet.web.editor.site import LARGEST_UPLOAD, EditorSite
    from lenet.web.server import server_of

    mute_native_libraries()
    site = EditorSite(Path(form), Path(output), model, Path(filled) if filled else None)
    serve(server_of(site.find, port, site.actions, Path(output), LARGEST_UPLOAD))
