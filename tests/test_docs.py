import re
from dataclasses import replace

import pytest
from huggingface_hub import ModelCard

import lenet
from benchmarks.common import load
from benchmarks.tools import report
from benchmarks.tools.samples import printed_samples
from lenet.models.card import render_card


def test_tables_and_cards_follow_from_the_committed_results():
    stale = [path for path, content in report.generated_files().items() if path.read_bytes() != content]
    assert not stale, "run benchmarks/tools/report.py"


def test_the_samples_are_what_the_models_print():
    confidence = re.compile(r"(?<=confidence )[\d.]+")
    kept, now = str(load("samples")), str(printed_samples())
    assert confidence.sub("", kept) == confidence.sub("", now), "run benchmarks/tools/samples.py"
    # Processors round differently, which can move the last digit by one.
    assert list(map(float, confidence.findall(kept))) == pytest.approx(
        list(map(float, confidence.findall(now))), abs=0.11
    )


@pytest.mark.parametrize("page", report.PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_hub_client_reads_a_cards_metadata(any_name):
    data = ModelCard(render_card(lenet.model_info(any_name))).data
    task = "image-to-text" if any_name.endswith((".strings", ".numbers")) else "image-classification"
    assert (data.license, data.pipeline_tag) == ("other" if any_name.endswith(".norb") else "mit", task)


def test_labels_stay_text_in_a_card():
    card = render_card(replace(lenet.model_info("lenet5"), labels=("<b>", "[a](b)|c")))
    assert r"\<b\>, \[a\](b)\|c" in card
