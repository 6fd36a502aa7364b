"""Writes the committed results into the docs' tables and the models' cards.

python -m benchmarks.tools.report
"""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import lenet
from benchmarks.common import AMOUNTS, ROOT, SAMPLE, TABLE, load
from benchmarks.tools.report_custom import custom_tables
from benchmarks.tools.report_deployment import deployment_tables
from benchmarks.tools.report_family import family_tables
from benchmarks.tools.report_reading import (
    documents_table,
    facts_table,
    measured_on_real_strings,
    reading_tables,
)
from lenet.documents.tables.reader import TableReader
from lenet.files import write_atomically
from lenet.models.card import table
from lenet.models.names import ALIASES, DEFAULT_MODEL, TINY_MODEL, shipped_models
from lenet.models.record import Measurement
from lenet.models.saving import record_files
from lenet.text import percent

PAGES = (ROOT / "README.md", ROOT / "MODELCARD.md", *sorted(ROOT.glob("docs/**/*.md")))
REAL, OTHERS = "real-digits (a development set)", "non-digits (a development set)"
MEASURES = {
    "real_right": (REAL, "top-1"),
    "photos_right": ("its cs114 part, mostly phone photos of ruled paper", "top-1"),
    "real_accepted": (REAL, "accepted"),
    "real_accepted_wrong": (REAL, "wrong among accepted"),
    "non_digits_rejected": (OTHERS, "rejected"),
    "pairs_accepted": ("two digits, or a minus and a digit (a development set)", "accepted as one digit"),
    "cells_right": ("digits of sudoku photos cut as an even grid (a development set)", "accepted and right"),
    "cells_wrong": ("all cells of those photos", "accepted and wrong"),
    "mnist_light_wrong": ("MNIST test set as PNG files, light on dark", "error"),
    "mnist_dark_wrong": ("MNIST test set as PNG files, dark on light", "error"),
}


def _rate(figure: list[int], digits: int = 1) -> str:
    return f"{figure[0] / figure[1]:.{digits}%}"


def _accuracy_tables(accuracy: dict[str, Any]) -> dict[str, str]:
    ours = accuracy["models"]
    short_names = {ALIASES[alias]: f" ({alias})" for alias in (DEFAULT_MODEL, TINY_MODEL)}
    everyone = ours | accuracy["peers"]
    return {
        "headline": table(
            ("Model", "ONNX size", "Real images, top-1", "Their phone photos"),
            (
                (
                    name + short_names.get(name, ""),
                    f"{each['bytes'] / 1e6:.2f} MB",
                    _rate(each["real_right"]),
                    _rate(each["photos_right"]),
                )
                for name, each in everyone.items()
            ),
        ),
        "rejection": table(
            ("Model", "Real digits accepted", "Wrong among those", "Non-digits rejected"),
            (
                (
                    name,
                    _rate(each["real_accepted"]),
                    "{} ({:,} of {:,})".format(
                        _rate(each["real_accepted_wrong"], 2), *each["real_accepted_wrong"]
                    ),
                    _rate(each["non_digits_rejected"]),
                )
                for name, each in ours.items()
            ),
        ),
        "hard-kinds": table(
            (
                "Model",
                "Pairs accepted as one digit",
                "Sudoku digits accepted and right",
                "Cells accepted and wrong",
            ),
            (
                (
                    name,
                    "{} of {}".format(*each["pairs_accepted"]),
                    _rate(each["cells_right"]),
                    "{} of {:,}".format(*each["cells_wrong"]),
                )
                for name, each in ours.items()
            ),
        ),
        "mnist": table(
            ("Model", "The network alone", "PNG files, light on dark", "PNG files, dark on light"),
            (
                (
                    name,
                    percent(record.test_error or 0)
                    if (record := lenet.model_info(name)).dataset == "mnist"
                    else "-",
                    _rate(each["mnist_light_wrong"], 2),
                    _rate(each["mnist_dark_wrong"], 2),
                )
                for name, each in ours.items()
            ),
        ),
        "sources": table(
            ("Source", "Files", *everyone),
            (
                (
                    source,
                    files,
                    *(
                        each["by_source"][source][1] - each["by_source"][source][0]
                        for each in everyone.values()
                    ),
                )
                for source, (_, files) in ours[ALIASES[DEFAULT_MODEL]]["by_source"].items()
            ),
        ),
    }


def _speed_tables(startup: dict[str, Any], many: dict[str, Any]) -> dict[str, str]:
    imports, classify = startup["imports_seconds"], startup["classify_seconds"]
    start_rows = [
        ("importing onnxruntime, numpy and Pillow", f"{imports * 1000:.0f} ms", "1"),
        ("lenet classify, one file", f"{classify * 1000:.0f} ms", f"{classify / imports:.2f}"),
    ]
    many_rows = [
        (
            run["command"],
            f"{run['files']:,}",
            f"{run['seconds']} s",
            run["cores_busy"],
            f"{run['peak_megabytes']:.0f} MB",
        )
        for run in many["runs"]
    ]
    return {
        "startup": table(("Process", f"Median of {startup['rounds']}", "Ratio"), start_rows)
        + f"\n\nOn {startup['machine']}.",
        "many-files": table(("Command", "Files", "Time", "Cores busy", "Peak memory"), many_rows)
        + f"\n\nOn {many['machine']}.",
    }


def _zoo_tables() -> dict[str, str]:
    records = [lenet.model_info(name) for name in shipped_models()]
    models = (
        f"- [`{record.name}`](weights/lenet_weights/{record.name}/README.md), "
        f"{record.parameters:,} parameters. {record.description}"
        for record in records
    )
    credits = dict.fromkeys(credit for record in records for credit in record.notes.credits)
    return {
        "models": "\n".join(models),
        "credits": table(
            ("Data", "Made by", "Terms"), ((each.data, each.makers, each.terms) for each in credits)
        ),
    }


def generated_files() -> dict[Path, bytes]:
    accuracy = load("accuracy")
    blocks = (
        _accuracy_tables(accuracy)
        | _speed_tables(load("startup"), load("many_files"))
        | _zoo_tables()
        | family_tables()
        | custom_tables()
        | deployment_tables()
        | reading_tables()
        | documents_table()
        | facts_table()
        | {name: "\n".join(("```", *lines, "```")) for name, lines in load("samples").items()}
    )
    files = {}
    for page in PAGES:
        files[page] = re.sub(
            r"(<!-- generated: (\S+) -->\n).*?(<!-- end -->)",
            lambda match: f"{match[1]}{blocks[match[2]]}\n{match[3]}",
            page.read_text(encoding="utf-8"),
            flags=re.DOTALL,
        ).encode()
    for name in shipped_models():
        record, figures = lenet.model_info(name), accuracy["models"].get(name, {})
        if figures and figures["sha256"] != record.sha256:
            raise SystemExit(
                f"{name} has changed since it was measured; run benchmarks/measurements/accuracy.py"
            )
        on_strings = tuple(measured_on_real_strings(record))
        ours = {*MEASURES.values(), *((each.data, each.metric) for each in on_strings)}
        from_recipe = [each for each in record.results if (each.data, each.metric) not in ours]
        results = (
            *from_recipe,
            *on_strings,
            *(Measurement(*words, *figures[key]) for key, words in MEASURES.items() if figures),
        )
        for file, content in record_files(replace(record, results=results)).items():
            files[ROOT / "weights" / "lenet_weights" / name / file] = content
    return files


if __name__ == "__main__":
    for path, content in generated_files().items():
        write_atomically(path, content)
    lenet.Classifier().show([SAMPLE], ROOT / "docs" / "pictures" / "classify.png")
    lenet.Reader(grammar="amount").show([AMOUNTS], ROOT / "docs" / "pictures" / "read.png")
    TableReader().show([TABLE], ROOT / "docs" / "pictures" / "table.png")
