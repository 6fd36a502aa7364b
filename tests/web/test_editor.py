"""`lenet template`."""

import json
import tomllib

import numpy as np
import pikepdf
import pytest
from helpers import run_lenet, saved
from paper import TEMPLATE, blank_form, bound, filled_form, template_in, write
from PIL import ImageDraw
from playwright.sync_api import expect
from serving import ask, fits, send, serving

import lenet
from lenet.documents.forms.proposing import proposals_on
from lenet.web.editor.draft import DraftField, TemplateFile
from lenet.web.editor.site import EditorSite

BOXES = [(400, 200, 700, 270), (400, 400, 800, 470), (400, 600, 800, 670)]


def test_boxes_combs_and_writing_lines_are_proposed_and_captions_are_not():
    draw = ImageDraw.Draw(form := blank_form())
    draw.line((400, 850, 800, 850), 30, 2)
    draw.rectangle((80, 720, 330, 780), None, 30, 2)
    write(form, (200, 750), "Signature", 36)
    found = proposals_on(np.asarray(form))
    assert [each.cells for each in found] == [6, 1, 1, 1]
    np.testing.assert_allclose([each.box for each in found], [*BOXES, (400, 810, 800, 850)], atol=5)


@pytest.mark.parametrize(("turn", "box"), [(0, [200, 800, 600, 900]), (90, [200, 200, 300, 600])])
def test_a_fillable_pdfs_fields_come_with_their_names(turn, box, tmp_path):
    (tmp_path / "scan.pdf").write_bytes(bound([blank_form()]))
    with pikepdf.open(tmp_path / "scan.pdf") as pdf:
        name = pikepdf.Name
        field = pikepdf.Dictionary(
            Subtype=name.Widget, FT=name.Tx, T="zip", Rect=[72, 72, 216, 108], Ff=1 << 24, MaxLen=5
        )
        pdf.pages[0].Annots, pdf.pages[0].Rotate = [pdf.make_indirect(field)], turn
        pdf.save(tmp_path / "form.pdf")
    site = EditorSite(tmp_path / "form.pdf", tmp_path / "form.toml", "numbers")
    (proposed,) = json.loads(site.find("form.json")())["proposed"]
    assert (proposed["name"], proposed["keys"]) == ("zip", {"box": box, "pattern": r"\d{5}"})


def drag(page, start, end):
    sheet = page.locator("#sheet svg").bounding_box()
    first, last = (
        (sheet["x"] + x * sheet["width"] / 900, sheet["y"] + y * sheet["width"] / 900)
        for x, y in (start, end)
    )
    page.mouse.move(*first)
    page.mouse.down()
    page.mouse.move(*last, steps=3)
    page.mouse.up()


@pytest.mark.parametrize("width", [1100, 320])
def test_from_a_blank_form_to_a_template_that_reads(page, width, tmp_path):
    page.set_viewport_size({"width": width, "height": 900})
    saved(blank_form(), tmp_path / "blank.png")
    with serving(tmp_path, "template", "blank.png", "-o", "form.toml") as address:
        page.goto(address)
        names = page.locator("#fields button")
        expect(names).to_have_text(["field1", "field2", "field3"])
        drag(page, (600, 635), (600, 635))
        page.keyboard.press("Delete")
        drag(page, (100, 750), (300, 830))
        page.keyboard.type("<b>extra\n")
        drag(page, (200, 790), (200, 690))
        page.keyboard.press("Control+z")
        drag(page, (300, 830), (380, 860))
        page.keyboard.press("ArrowRight")
        names.nth(1).click()
        page.fill("#name", "fee")
        page.select_option("#grammar", "amount")
        page.fill("#low", "0")
        page.fill("#high", "50")
        page.locator("#filled").set_input_files(saved(filled_form(), tmp_path / "filled.png"))
        expect(page.locator("#fields li")).to_contain_text(["204637", "38.50", "<b>extra"], timeout=30_000)
        assert fits(page, width) and not (tmp_path / "form.toml").exists()
        page.keyboard.press("Control+s")
        expect(page.locator("#status")).to_have_text("form.toml: saved")
    fields = tomllib.loads((tmp_path / "form.toml").read_text())["fields"]
    assert fields["fee"]["range"] == [0, 50]
    np.testing.assert_allclose(fields["<b>extra"]["box"], (101, 750, 381, 860), atol=5)
    assert [each.label for each in lenet.read_form(filled_form(), tmp_path / "form.toml")] == [
        "204637",
        "38.50",
        None,
    ]


def test_a_template_keeps_its_comments_and_only_a_good_and_fresh_draft_is_saved(tmp_path):
    text = "# Made for 4b\n" + TEMPLATE.replace('"amount"', '"amount"  # in euros').replace(
        "\n[fields.spare]", "\n[fields.spare]\n# Leave it"
    )
    template = template_in(tmp_path, text)
    with serving(tmp_path, "template", "blank.png", "-o", "form.toml") as address:
        draft = json.loads(ask(address, "/form.json")[1])["draft"]
        assert send(address, "/save", **draft)[0] == 200
        assert template.read_text() == text
        status, cause = send(address, "/save", **draft | {"sums": ["spare = lost"]})
        assert (status, "'lost' is no name" in cause, template.read_text()) == (422, True, text)
        assert ask(address, "/save", draft)[0] == 403

        draft["fields"][1]["name"], draft["sums"] = "fee", ["spare = fee"]
        assert send(address, "/save", **draft)[0] == 200
        assert "something else has changed" in send(address, "/save", **draft)[1]
    assert all(comment in template.read_text() for comment in ("# Made for 4b", "# in euros", "# Leave it"))
    keys = tomllib.loads(template.read_text())
    assert (list(keys["fields"]), keys["sums"]) == (["student", "fee", "spare"], ["spare = fee"])


@pytest.mark.parametrize(
    ("form", "output", "cause"),
    [
        ("lost.png", "new.toml", "no such file"),
        ("blank.png", "blank.png", "must end in .toml"),
        ("other.png", "form.toml", "template of blank.png"),
    ],
)
def test_what_cannot_be_edited_gets_one_line(form, output, cause, tmp_path):
    template_in(tmp_path)
    saved(filled_form(), tmp_path / "other.png")
    done = run_lenet("template", form, "-o", output, cwd=tmp_path)
    assert (done.stderr.count("\n"), cause in done.stderr) == (1, True), done.stderr


def edited(tmp_path, text, change):
    blank_form().save(tmp_path / "blank.png")
    (tmp_path / "form.toml").write_bytes(text.encode())
    file = TemplateFile(tmp_path / "blank.png", tmp_path / "form.toml")
    change(draft := file.draft_text()[0])
    return file.text_of(draft)


@pytest.mark.parametrize(
    "fields",
    [
        "[fields.a]\nbox = [0, 0, 9, 9]\nrange = [0, 5]",
        "[fields]\na = {box = [0, 0, 9, 9], range = [0, 5]}",
        "fields = {a = {box = [0, 0, 9, 9], range = [0, 5]}}",
        "fields.a.box = [0, 0, 9, 9]\nfields.a.range = [0, 5]",
    ],
)
def test_a_box_is_added_however_the_file_is_spelled(fields, tmp_path):
    new = DraftField("b c", {"box": [1, 1, 20, 20]})
    text = edited(tmp_path, f'image = "blank.png"\n{fields}\n', lambda draft: draft.fields.append(new))
    assert tomllib.loads(text)["fields"] == {"a": {"box": [0, 0, 9, 9], "range": [0, 5]}, "b c": new.keys}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_comment_stays_with_its_field(end, tmp_path):
    head, a, b = (
        'image = "blank.png"\n',
        *(f"\n# about {n}\n[fields.{n}]  # too\nbox = [0, 0, 9, 9]\n" for n in "ab"),
    )
    text = (head + a + b + "# the end\n").replace("\n", end)
    assert edited(tmp_path, text, lambda draft: None) == text
    assert edited(tmp_path, text, lambda draft: draft.fields.pop(0)) == text.replace(a.replace("\n", end), "")
