"""`lenet review`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lenet_cli import options
from lenet_cli.console import mute_native_libraries
from lenet_cli.serving import serve

EPILOG = "Every entry is saved at once. Ctrl-C stops the server, and the same command resumes."


def run(
    results: Annotated[
        list[str],
        Argument(
            metavar="RESULTS.jsonl...",
            help="what classify, read, table or form printed with --json; a further file adds a rescan",
        ),
    ],
    output: Annotated[
        str, Option("-o", "--output", metavar="FOLDER", help="for the corrected spreadsheets and crops")
    ],
    port: options.Port = 0,
) -> None:
    """Check the rejected items in the browser, and correct them."""
    from lenet.web.review.folder import Review
    from lenet.web.review.site import LONGEST_POST, ReviewSite
    from lenet.web.server import server_of

    mute_native_libraries()
    first, *rescans = map(Path, results)
    review = Review(first, Path(output), rescans)
    site = ReviewSite(review)
    try:
        serve(server_of(site.find, port, site.actions, Path(output), LONGEST_POST))
    finally:
        review.publish()
