"""`lenet info`."""

import lenet
from lenet.models.record import Calibration, ImageRecord
from lenet.text import for_terminal, percent
from lenet_cli import options
from lenet_cli.console import print_table


def _reject_facts(calibration: Calibration) -> list[tuple[str, str]]:
    margin = calibration.default_margin
    return [
        ("calibrated on", f"{calibration.images:,} images: {calibration.data}"),
        ("rejects", "nothing" if margin is None else f"margins below {margin}"),
        ("tightest --max-error", percent(calibration.tightest_limit)),
    ]


def run(
    model: options.Model,
) -> None:
    """Check a model's files, and print its layers, results and reject rule."""
    record = lenet.model_info(model)
    print(for_terminal(f"{record.name}: {record.description}"), end="\n\n")
    print_table(record.layer_table(), "<<>>>")
    print()
    facts = [
        ("input", f"ink, {record.input_axes.replace(', ', 'x')}, from 0 to 1"),
        ("classes", " ".join(record.classes)),
        ("recipe", f"{record.training.recipe}, seed {record.training.seed}"),
    ]
    if isinstance(record, ImageRecord):
        facts += _reject_facts(record.calibration)
    elif not record.has_weights:
        facts.append(("weights", "none"))
    print_table(facts, "<<")
    if record.results:
        print()
        print_table([(percent(each.fraction), each.metric, each.data) for each in record.results], "><<")
