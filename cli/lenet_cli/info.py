"""`lenet info`."""

import lenet
from lenet.text import for_terminal, percent
from lenet_cli.console import print_table
from lenet_cli.options import ModelArgument


def run(model: ModelArgument) -> None:
    """Check a model's files, and print its layers, results and reject rule."""
    record = lenet.model_info(model)
    size, calibration = record.framing.size, record.calibration
    print(for_terminal(f"{record.name}: {record.description}"), end="\n\n")
    print_table(record.layer_table(), "<<>>>")
    print()
    rejects = (
        "nothing" if calibration.default_margin is None else f"margins below {calibration.default_margin}"
    )
    facts = [
        ("input", f"ink, 1x{size}x{size}, from 0 for paper to 1 for ink"),
        ("classes", " ".join(record.classes)),
        ("recipe", f"{record.training.recipe}, seed {record.training.seed}"),
        ("calibrated on", f"{calibration.images:,} images: {calibration.data}"),
        ("rejects", rejects),
        ("tightest --max-error", percent(calibration.tightest_limit)),
    ]
    print_table(facts, "<<")
    if record.results:
        print()
        print_table([(percent(each.fraction), each.metric, each.data) for each in record.results], "><<")
