"""`lenet calibrate`."""

from argparse import ArgumentParser, Namespace

import lenet
from lenet.text import for_terminal, percent
from lenet_cli.console import mute_native_libraries, print_table
from lenet_cli.options import DATA_HELP, MODEL_HELP, add_grammar, grammar


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "The promise of --max-error then covers images like these, and no others."
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument(
        "--data", required=True, help=f"images that the model was not trained on: {DATA_HELP}"
    )
    parser.add_argument(
        "-o", "--output", required=True, metavar="FOLDER", help="a new folder, or a model to replace"
    )
    add_grammar(parser)


def run(given: Namespace) -> None:
    """Fit a model's confidence and its --max-error thresholds to your images."""
    from lenet.models.card import limit_rows

    mute_native_libraries()
    done = lenet.calibrate(given.model, given.data, given.output, **grammar(given))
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
