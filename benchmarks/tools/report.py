"""Writes the committed results into the manual's tables and the models' cards.

python -m benchmarks report

A page marks each generated block with `<!-- generated: NAME -->` and `<!-- end -->`.
"""

import re
from dataclasses import replace
from pathlib import Path

import lenet
from benchmarks.common import ROOT, load
from benchmarks.tools.report_characters import character_tables, measured_on_real_images
from benchmarks.tools.report_commands import command_reference
from benchmarks.tools.report_custom import custom_tables
from benchmarks.tools.report_deployment import deployment_tables
from benchmarks.tools.report_family import family_tables
from benchmarks.tools.report_headline import headline_table
from benchmarks.tools.report_pages import documents_table, facts_table, printed_table
from benchmarks.tools.report_reading import measured_on_real_strings, reading_tables
from benchmarks.tools.report_speed import speed_tables
from lenet.files import write_atomically
from lenet.models.card import table
from lenet.models.names import shipped_models
from lenet.models.saving import record_files

PAGES = (ROOT / "README.md", ROOT / "MODELCARD.md", *sorted(ROOT.glob("docs/**/*.md")))
BLOCK = re.compile(r"(?P<start><!-- generated: (?P<name>\S+) -->\n).*?(?P<end><!-- end -->)", re.DOTALL)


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


def _samples() -> dict[str, str]:
    return {name: "\n".join(("```", *lines, "```")) for name, lines in load("samples").items()}


def _pages() -> dict[Path, bytes]:
    blocks = (
        headline_table()
        | character_tables()
        | reading_tables()
        | documents_table()
        | printed_table()
        | facts_table()
        | speed_tables()
        | family_tables()
        | custom_tables()
        | deployment_tables()
        | _zoo_tables()
        | _samples()
        | command_reference()
    )

    def filled(block: re.Match[str]) -> str:
        return f"{block['start']}{blocks[block['name']]}\n{block['end']}"

    return {page: BLOCK.sub(filled, page.read_text(encoding="utf-8")).encode() for page in PAGES}


def _model_files(name: str) -> dict[Path, bytes]:
    """A shipped model's config.json and card, with the recipe's own figures and then the measured ones."""
    record = lenet.model_info(name)
    measured = (*measured_on_real_strings(record), *measured_on_real_images(record))
    replaced = {(figure.data, figure.metric) for figure in measured}
    from_recipe = [figure for figure in record.results if (figure.data, figure.metric) not in replaced]
    files = record_files(replace(record, results=(*from_recipe, *measured)))
    return {ROOT / "weights" / "lenet_weights" / name / file: content for file, content in files.items()}


def generated_files() -> dict[Path, bytes]:
    files = _pages()
    for name in shipped_models():
        files |= _model_files(name)
    return files


def main() -> None:
    for path, content in generated_files().items():
        if path.read_bytes() != content:
            write_atomically(path, content)
            print(f"rewrote {path.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
