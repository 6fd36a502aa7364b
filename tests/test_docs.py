import re
from dataclasses import fields, replace
from pkgutil import resolve_name

import pytest
from huggingface_hub import ModelCard

import lenet
from benchmarks.common import ROOT, load
from benchmarks.tools import report
from benchmarks.tools.samples import printed_samples
from lenet.models.card import render_card

# Each row of docs/reference/limits.md, and the constant that sets it.
LIMITS = {
    "pixels in an image": "images.decoding.MAX_PIXELS",
    "an image on standard input or in a pipe": "images.sources.MAX_STREAM_BYTES",
    "pages in a file": "images.documents.MAX_PAGES",
    "lines of writing on a page, for `read`": "reading.finding.lines.MAX_LINES",
    "characters on a page, for `read`, roughly": "reading.pipeline.MAX_WRITING",
    "pieces of writing on a page, for `table` and `form`": "documents.writing.survey.MAX_PIECES",
    "cells on a page": "documents.tables.layout.MAX_CELLS",
    "cells in a workbook": "documents.workbook.MAX_CELLS",
    "pixels on an image's longer side, for `classify`": "images.decoding.LONGEST_SIDE",
    "pixels on a page, also of a PDF": "images.decoding.PAGE_PIXELS",
    "pixels on a page's longer side": "images.decoding.LONGEST_PAGE_SIDE",
    "a template file": "documents.templates.MAX_BYTES",
    "fields in a form's template": "documents.forms.template.MAX_FIELDS",
    "columns in a table's template": "documents.tables.template.MAX_COLUMNS",
    "a roster or a table of labels": "inference.user_tables.MAX_BYTES",
    "the results that `review` opens": "web.review.items.MAX_BYTES",
    "a filled page that the template editor opens": "web.editor.site.LARGEST_UPLOAD",
    "characters in a `--pattern`": "reading.decoding.patterns.MAX_LENGTH",
    "states in that pattern's automaton": "reading.decoding.patterns.MAX_STATES",
    "states of that pattern in [an exported file](onnx.md)": "export.reader.bimachine.MOST_STATES",
    "`--decimals`": "reading.expected.MOST_DECIMALS",
    "`--threads`": "inference.streaming.MOST_THREADS",
    "inputs that `--show` or `--layers` draws, times the models": "inference.picture.MAX_INPUTS",
    "a file of a model": "models.folder.MAX_FILE_BYTES",
    "labels": "models.record.MAX_LABELS",
    "steps in a graph": "models.vetting.MOST_NODES",
    "values that a graph holds for one small image": "models.vetting.MOST_VALUES",
    "multiplications for one small image": "models.vetting.MOST_PRODUCTS",
}


def rows_of(reference_page):
    """The cells of each row of its tables, without their headers."""
    text = (ROOT / "docs" / "reference" / reference_page).read_text(encoding="utf-8")
    bodies = re.findall(r"--- \|\n((?:\|.*\n)+)", text)
    return [row.strip("| ").split(" | ") for body in bodies for row in body.splitlines()]


def test_tables_and_cards_follow_from_the_committed_results():
    stale = [path for path, content in report.generated_files().items() if path.read_bytes() != content]
    assert not stale, "run `python -m benchmarks report`"


def test_the_samples_are_what_the_models_print():
    confidence = re.compile(r"(?<=confidence )[\d.]+")
    kept, now = str(load("samples")), str(printed_samples())
    assert confidence.sub("", kept) == confidence.sub("", now), "run `python -m benchmarks samples`"
    # Processors round differently, which can move the last digit by one.
    assert list(map(float, confidence.findall(kept))) == pytest.approx(
        list(map(float, confidence.findall(now))), abs=0.11
    )


@pytest.mark.parametrize("page", report.PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    ("kind", "sources"),
    [
        (lenet.Result, {"all", "`classify`"}),
        (lenet.Reading, {"all", "pages"}),
        (lenet.Cell, {"all", "pages", "`table`", "`table`, `form`"}),
        (lenet.Field, {"all", "pages", "`form`", "`table`, `form`"}),
    ],
    ids=["classify", "read", "table", "form"],
)
def test_the_table_of_keys_has_each_commands_keys(kind, sources):
    cells = [keys for keys, source, _ in rows_of("keys.md") if source in sources]
    assert set(re.findall(r"\w+", " ".join(cells))) == {field.name for field in fields(kind)}


def test_the_limits_are_those_of_the_code():
    stated = {
        what: int(most.replace(" MB", ",000,000").replace(",", "")) for what, most in rows_of("limits.md")
    }
    assert stated == {what: resolve_name(f"lenet.{constant}") for what, constant in LIMITS.items()}


def test_the_architecture_names_only_code_that_exists():
    page = (ROOT / "docs" / "explanation" / "architecture.md").read_text(encoding="utf-8")
    names = re.findall(r"`([a-z]+(?:\.(?!py`)\w+)+)`", page)
    assert "documents.tables.reader.TableReader" in names
    for name in names:
        resolve_name(f"lenet.{name}")


def test_the_hub_client_reads_a_cards_metadata(any_name):
    data = ModelCard(render_card(lenet.model_info(any_name))).data
    task = "image-to-text" if any_name.endswith((".strings", ".numbers")) else "image-classification"
    assert (data.license, data.pipeline_tag) == ("other" if any_name.endswith(".norb") else "mit", task)


def test_labels_stay_text_in_a_card():
    card = render_card(replace(lenet.model_info("lenet5"), labels=("<b>", "[a](b)|c")))
    assert r"\<b\>, \[a\](b)\|c" in card
