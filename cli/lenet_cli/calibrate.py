"""`lenet calibrate`."""

from typing import Annotated

from typer import Option

import lenet
from lenet.text import for_terminal, percent
from lenet_cli import options
from lenet_cli.console import mute_native_libraries, print_table
from lenet_cli.options import DATA_HELP

EPILOG = "The promise of --max-error then covers images like these, and no others."


def run(
    model: options.Model,
    data: Annotated[
        str, Option("--data", metavar="DATA", help=f"images that the model was not trained on: {DATA_HELP}")
    ],
    output: Annotated[
        str, Option("-o", "--output", metavar="FOLDER", help="a new folder, or a model to replace")
    ],
    grammar: options.Grammar = None,
    pattern: options.Pattern = None,
    ignore_marks: options.IgnoreMarks = False,
    threads: options.Threads = None,
) -> None:
    """Fit a model's confidence and its --max-error thresholds to your images."""
    from lenet.models.card import limit_rows

    mute_native_libraries()
    done = lenet.calibrate(
        model, data, output, grammar=grammar, pattern=pattern, ignore_marks=ignore_marks, threads=threads
    )
    print(
        for_terminal(f"Calibrated on {done.calibration.images:,} images, and wrote {done.path}"), end="\n\n"
    )
    print_table([("--max-error", "margin", "accepted", "wrong"), *limit_rows(done.calibration)], ">>>>")
    print(f"\nWithout --max-error, an answer needs a margin of {done.calibration.default_margin:g}.")
    print(f"The tightest limit that these images support is {percent(done.tightest_limit)}.")
    if done.next_limit and done.more_images:
        print(f"For {done.next_limit * 100:g}%, add about {done.more_images:,} more images like these.")
    elif done.next_limit:
        print(
            f"More images are unlikely to reach {done.next_limit * 100:g}%, as even the surest answers err "
            "too often. Check the labels with `lenet eval --report`, or fine-tune a character model."
        )
