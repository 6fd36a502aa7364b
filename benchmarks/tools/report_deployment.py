"""The tables of deployment and the runtimes, for report.py."""

from collections.abc import Iterator
from typing import Any

from benchmarks.common import load
from lenet.models.card import table
from lenet.text import percent

PROGRAMS = {
    "digits-tiny": "digits-tiny in int8, from a frame of 160x120",
    "lenet5": "lenet5 in float, from framed ink",
}


def _runtime_rows(models: dict[str, Any]) -> Iterator[tuple[str, ...]]:
    """Models whose outcomes are all alike share a row."""
    for form in next(iter(models.values())):
        alike: dict[tuple[str, ...], list[str]] = {}
        for name, forms in models.items():
            if form in forms:
                alike.setdefault(tuple(forms[form].values()), []).append(name)
        for place, (outcomes, names) in enumerate(sorted(alike.items(), key=lambda group: len(group[1])), 1):
            rest = f"all {len(names)}" if len(alike) == 1 else f"the other {len(names)}"
            yield form, rest if place == len(alike) else ", ".join(names), *outcomes


def _reader_file_rows(sets: dict[str, dict[str, int]]) -> Iterator[tuple[str, ...]]:
    for title, counts in sets.items():
        images = counts["images"]
        shares = (
            counts.get(key, 0) / images
            for key in ("same_label", "same_reason", "accepted_right", "accepted_wrong")
        )
        time = counts["file_nanoseconds"] / counts["command_nanoseconds"]
        yield title, f"{images:,}", *(f"{share:.1%}" for share in shares), f"{time:.2f}"


def deployment_tables() -> dict[str, str]:
    runtimes, int8, board = map(load, ("runtimes", "int8", "microcontroller"))
    litert, reader = load("litert"), load("reader_file")
    columns = next(iter(runtimes["models"].values()))["model.onnx"]
    versions = ", ".join(f"{name} {version}" for name, version in runtimes["versions"].items())
    return {
        "runtimes": table(("File", "Models", *columns), _runtime_rows(runtimes["models"]))
        + f"\n\nWith {versions}.",
        "int8": table(
            (
                "Network",
                "Size",
                "Error",
                "Accepted, and wrong",
                f"The same at {int8['limit'] * 100:g}%",
                "Non-digits rejected",
            ),
            (
                (
                    name,
                    f"{each['bytes'] / 1000:.0f} KB",
                    percent(each["wrong"] / each["images"]),
                    *("{:,}, {}".format(*each[rule]) for rule in ("default", "limited")),
                    f"{each['non_digits_rejected']:.1%}",
                )
                for name, each in int8["models"].items()
            ),
        ),
        "microcontroller": table(
            ("Program", "Flash", "RAM, stack included", "Instructions an image", "Answers as its runtime's"),
            (
                (
                    PROGRAMS[name],
                    f"{each['flash_bytes']:,} bytes",
                    f"{each['ram_bytes']:,} bytes",
                    f"{each['instructions'] / 1e6:.1f} million",
                    f"{each['same_as_its_runtime']} of {each['images']}",
                )
                for name, each in board.items()
            ),
        ),
        "litert": table(
            ("File", "Arena", "Real images, top-1", "Accepted", "Wrong among those", "Non-digits rejected"),
            [
                (
                    f"{litert['bytes']:,} bytes",
                    f"{litert['arena_bytes']:,} bytes",
                    f"{litert['right'] / litert['images']:.1%}",
                    f"{litert['accepted'] / litert['images']:.1%}",
                    litert["accepted_wrong"],
                    f"{litert['non_digits_rejected']:.1%}",
                )
            ],
        ),
        "reader-file": table(
            (
                "Set",
                "Crops",
                "Same label",
                "And same reason",
                "Accepted and right",
                "Accepted and wrong",
                "Time, to the command's",
            ),
            _reader_file_rows(reader["sets"]),
        )
        + f"\n\nThe file has {reader['bytes'] / 1e6:.2f} MB and {reader['nodes']:,} nodes. "
        + f"Timed on {reader['machine']}.",
    }
