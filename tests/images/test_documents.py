"""PDFs and TIFFs of several pages."""

import hashlib
from io import BytesIO

import numpy as np
import pypdf
import pytest
from helpers import json_lines, run_lenet, saved, typed
from image_forms import on_page
from paper import bound, table_page
from PIL import ImageOps

import lenet
from lenet.images import documents

PAGES = [on_page(typed(text), (700, 500), (200, 150)) for text in ("472", "3058", "96")]


def changed(change):
    change(writer := pypdf.PdfWriter(clone_from=BytesIO(bound(PAGES))))
    writer.write(content := BytesIO())
    return content.getvalue()


@pytest.mark.parametrize("kind", ["PDF", "TIFF"])
def test_every_page_is_read_with_its_boxes(kind, tmp_path):
    (path := tmp_path / "no-suffix").write_bytes(bound(PAGES, kind))
    with path.open("rb") as file:
        for source in (path, file, path.read_bytes()):
            items = lenet.read(source)
            assert [(item.page, item.line, item.label) for item in items] == [
                (0, 0, "472"),
                (1, 0, "3058"),
                (2, 0, "96"),
            ]
    np.testing.assert_allclose(items[1].box, ImageOps.invert(PAGES[1]).getbbox(), atol=8)


def test_pages_count_from_one_and_a_folder_gives_its_pdfs(tmp_path):
    (tmp_path / "a.PDF").write_bytes(bound(PAGES))
    done = run_lenet("read", tmp_path, "--pages", "3, 1-1,9-", "--json")
    assert [(item["page"], item["label"]) for item in json_lines(done)] == [(0, "472"), (2, "96")]
    assert "no page 4" in run_lenet("read", tmp_path, "--pages", "4").stderr


@pytest.mark.parametrize("pages", ["0", "3-1", "a", "", "1,,2", "99999"])
def test_unfit_pages_are_wrong_usage(pages):
    with pytest.raises(lenet.UsageError, match="count from 1"):
        lenet.Reader(pages=pages)


def test_a_bad_pdf_or_page_gets_one_line_and_stops_nothing(tmp_path):
    def lose_a_picture(writer):
        del writer.pages[1]["/Resources"]["/XObject"]

    (tmp_path / "a.pdf").write_bytes(changed(lambda writer: writer.encrypt("secret", algorithm="RC4-128")))
    (tmp_path / "b.pdf").write_bytes(b"%PDF-1.7\n" + hashlib.shake_128().digest(5000))
    (tmp_path / "c.pdf").write_bytes(changed(lose_a_picture))
    (tmp_path / "d.tif").write_bytes(bound(PAGES, "TIFF")[:500_000])
    saved(typed("55"), tmp_path / "e.png")
    done = run_lenet("read", tmp_path, "--json")
    assert [item["label"] for item in json_lines(done) if not item["error"]] == ["472", "96", "472", "55"]
    causes = "encrypted", "damaged", "page 2: the page's content", "page 2: the image is truncated"
    assert all(cause in line for cause, line in zip(causes, done.stderr.splitlines()[:4], strict=True))
    assert (done.returncode, len(done.stderr.splitlines()) in (4, 5)) == (1, True)


def test_too_many_pages_are_refused(monkeypatch):
    monkeypatch.setattr(documents, "MAX_PAGES", 2)
    with pytest.raises(lenet.ImageError, match="limit of 2 pages"):
        lenet.read(bound(PAGES))


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_turned_page_is_read_upright_with_boxes_in_the_original(turn):
    page = table_page([["47235", "5723"], ["3374", "2457"]], level=False, upright=False).rotate(
        -turn, expand=True
    )
    items = lenet.read(page)
    assert [(item.label, item.turn) for item in items] == [
        (each, turn) for each in ("47235", "5723", "3374", "2457")
    ]
    assert (
        lenet.read(ImageOps.expand(page.crop(items[1].box), 9, 240).rotate(turn, expand=True))[0].label
        == "5723"
    )
