"""The tables of docs/results/family.md, for report.py."""

import math
from collections.abc import Iterator

import lenet
from benchmarks.common import load
from lenet.models.card import table
from lenet.models.catalogue import HISTORY
from lenet.models.names import shipped_models
from lenet.text import percent

TEST_SETS = {"usps": "USPS", "mnist": "MNIST", "norb": "NORB", "cifar10": "CIFAR-10"}


def _published(fraction: float | None) -> str:
    return "-" if fraction is None else f"{fraction * 100:g}%"


def _model_rows() -> Iterator[tuple[str, ...]]:
    for record in map(lenet.model_info, HISTORY):
        if record.dataset in TEST_SETS:
            error = record.results[0]
            deviation = math.sqrt(error.fraction * (1 - error.fraction) / error.total)
            counts = f"{record.parameters:,}", f"{record.connections:,}"
            yield (
                record.name,
                *counts,
                TEST_SETS[record.dataset],
                _published(record.paper_error),
                f"{percent(error.fraction)} ± {deviation * 100:.2f}",
            )


def _comparison_rows() -> Iterator[tuple[str, ...]]:
    classics = [
        (name, each["paper"], each["error"], each["variables"], each["variables"])
        for name, each in load("claims_comparison").items()
    ]
    records = [
        each
        for each in map(lenet.model_info, shipped_models())
        if each.dataset == "mnist" and each.paper_error
    ]
    networks = [
        (each.name, each.paper_error, each.test_error, each.connections, each.parameters) for each in records
    ]
    for name, paper, error, multiply_adds, variables in classics + networks:
        yield name, _published(paper), percent(error), f"{multiply_adds:,}", f"{variables:,}"


def _seeds_of_1989() -> str:
    result = load("claims_1989")
    rows = (
        (
            name,
            percent(each["mean"]),
            f"{each['deviation'] * 100:.2f}",
            *map(percent, (each["least"], each["most"])),
        )
        for name, each in result["spreads"].items()
    )
    default = result["runs"][-1]
    return (
        table(("Ten seeds", "Mean test error", "Standard deviation", "Least", "Most"), rows)
        + f"\n\nThe usual seed, {default['seed']}, is an eleventh and gives {percent(default['error'])}. "
        f"The recipe has the seed {result['chosen_seed']}."
    )


def _width_law() -> str:
    result = load("claims_width")
    return table(
        ("Maps in C1", *map(str, result["amounts"]), "Exponent"),
        (
            (name, *(f"{error:.1%}" for error in errors), exponent)
            for (name, errors), exponent in zip(
                result["errors"].items(), (result["exponent"], result["paper_exponent"]), strict=True
            )
        ),
    )


def family_tables() -> dict[str, str]:
    small, speed = load("small_nets"), load("training_pass")
    return {
        "family": table(
            ("Model", "Parameters", "Connections", "Test set", "Paper's error", "Ours"), _model_rows()
        ),
        "small-nets": table(
            ("Model", f"Mean error of {small['seeds']} seeds", "Standard deviation"),
            (
                (name, f"{each['mean']:.1%}", f"{each['deviation'] * 100:.1f}")
                for name, each in small["errors"].items()
            ),
        ),
        "seeds-1989": _seeds_of_1989(),
        "width-law": _width_law(),
        "rejection-needed": table(
            ("Model", "Paper", "Ours"),
            (
                (name, _published(each["paper"]), percent(each["rejected"]))
                for name, each in load("claims_rejection").items()
            ),
        ),
        "comparison": table(
            ("Classifier", "Paper's error", "Ours", "Multiply-adds", "Stored variables"), _comparison_rows()
        ),
        "last-layer": table(
            ("LeNet-4's last layer", "Error", "Rejected for 0.5%", "In the paper"),
            (
                (name, percent(each["error"]), percent(each["rejected"]), _published(each["paper"]))
                for name, each in load("claims_last_layer").items()
            ),
        ),
        "boosting": table(
            ("Digits sent on", "Mean cost, in nets", "Error"),
            (
                (_published(row["share"]), f"{row['nets']:.2f}", percent(row["error"]))
                for row in load("claims_boosting")["rows"]
            ),
        ),
        "training-pass": table(
            ("One pass of LeNet-5 over MNIST, on one thread", "Time"),
            (
                ("our step, curvature included", f"{speed['seconds']:.0f} s"),
                ("eager PyTorch, scaled up from 5,000 patterns", f"{speed['eager_seconds']:.0f} s"),
            ),
        )
        + f"\n\nOn {speed['machine']}.",
    }
