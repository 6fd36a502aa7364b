"""The page of `lenet template`, in a browser."""

import threading
import tomllib
from contextlib import ExitStack, chdir
from pathlib import Path

import numpy as np
import pikepdf
import pytest
from cover_sheets import CELLS, COMB, MARKS, QUESTIONS, cover_sheet
from helpers import saved
from paper import blank_form, bound, filled_form, template_in
from playwright.sync_api import expect
from serving import fits, serving

import lenet
from lenet.documents.forms.reader import FormReader
from lenet.web.editor.site import LARGEST_UPLOAD, EditorSite
from lenet.web.server import server_of

PATIENCE = 60_000  # milliseconds, for what runs a network
THREE_FIELDS = """image = "blank.png"
turn = 0
sums = ["total = a + b"]

[fields.a]
box = [400, 200, 700, 270]

[fields.b]
box = [400, 400, 800, 470]

[fields.total]
box = [400, 600, 800, 670]
"""
COMMENTED = """# Class 4b
image = "blank.png"
decimal_mark = "comma"  # as we write
brackets = "ignore"
sums = [
    # Checked by the office
    "total = a + b",  # the whole test
]

# The first task
[fields.a]  # easy
box = [
    400, 200,  # top left
    700, 270,  # bottom right
]
brackets = "minus"  # for a penalty

[fields]
b = { box = [400, 400, 800, 470] }  # the second task
total = { box = [400, 600, 800, 670] }  # out of 20
"""


class Editor:
    """Works the page as a person does. Places are in the pixels of the form, as it is shown."""

    def __init__(self, page, path):
        self.page = page
        self.path = path
        self.names = page.locator("#fields button")
        self.problem = page.locator("#problem")
        self.status = page.locator("#status")

    def on_screen(self, place):
        sheet = self.page.locator("#sheet svg")
        frame = sheet.bounding_box()
        scale = frame["width"] / float(sheet.get_attribute("viewBox").split()[2])
        return frame["x"] + place[0] * scale, frame["y"] + place[1] * scale

    def click(self, place):
        self.page.mouse.click(*self.on_screen(place))

    def drag(self, start, end):
        self.page.mouse.move(*self.on_screen(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.on_screen(end), steps=3)
        self.page.mouse.up()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        self.page.keyboard.type(text)

    def save(self):
        """Gives the keys that the file then holds."""
        with self.page.expect_response("**/save"):
            self.press("Control+s")
        expect(self.status).to_have_text("form.toml: saved")
        return tomllib.loads(self.path.read_text())


@pytest.fixture
def open_editor(page, tmp_path):
    """Opens the editor on a template's text, or on an image that has no template yet."""

    def opened(text=None, image=None, filled=None, form="blank.png"):
        if text:
            template_in(tmp_path, text, image)
        elif image:
            saved(image, tmp_path / form)
        site = EditorSite(Path(form), Path("form.toml"), "numbers", filled)
        server = servers.enter_context(server_of(site.find, 0, site.actions, longest_post=LARGEST_UPLOAD))
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        servers.callback(server.shutdown)
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        editor = Editor(page, tmp_path / "form.toml")
        editor.names.first.wait_for(timeout=PATIENCE)
        return editor

    with ExitStack() as servers, chdir(tmp_path):
        yield opened


def test_from_a_blank_form_to_a_template_that_reads_on_a_narrow_screen(page, tmp_path):
    page.set_viewport_size({"width": 320, "height": 900})
    saved(blank_form(), tmp_path / "blank.png")
    with serving(tmp_path, "template", "blank.png", "-o", "form.toml") as address:
        page.goto(address)
        editor = Editor(page, tmp_path / "form.toml")
        expect(editor.names).to_have_text(["Student number", "Fee paid", "Office use only"], timeout=PATIENCE)
        editor.click((600, 635))
        editor.press("Delete")
        editor.drag((100, 750), (300, 830))
        editor.type("<b>extra\n")
        editor.drag((200, 790), (200, 690))
        editor.press("Control+z")
        editor.drag((300, 830), (380, 860))
        editor.press("ArrowRight")
        editor.names.nth(1).click()
        page.fill("#name", "fee")
        page.select_option("#grammar", "amount")
        page.fill("#low", "0")
        page.fill("#high", "50")
        page.locator("#filled").set_input_files(saved(filled_form(), tmp_path / "filled.png"))
        expect(page.locator("#fields li")).to_contain_text(["204637", "38.50", "<b>extra"], timeout=PATIENCE)
        assert fits(page, 320)
        assert not editor.path.exists()
        fields = editor.save()["fields"]
    assert fields["fee"]["range"] == [0, 50]
    np.testing.assert_allclose(fields["<b>extra"]["box"], (101, 750, 381, 860), atol=5)
    assert [field.label for field in lenet.read_form(filled_form(), editor.path)] == ["204637", "38.50", None]


def test_every_comment_and_the_notation_stay(open_editor):
    comments = [line[line.index("#") :] for line in COMMENTED.splitlines() if "#" in line]
    editor = open_editor(COMMENTED)
    editor.click((600, 435))
    editor.type("essay\n")
    editor.press("ArrowDown")
    editor.click((600, 235))
    editor.press("ArrowRight")
    keys = editor.save()
    before_deleting = editor.path.read_text()
    assert '"total = a + essay",  # the whole test' in before_deleting
    assert "401, 200,  # top left" in before_deleting
    assert [comment for comment in comments if comment not in before_deleting] == []
    assert (keys["decimal_mark"], keys["brackets"]) == ("comma", "ignore")
    assert keys["fields"]["a"]["brackets"] == "minus"

    editor.press("Delete")
    editor.page.fill("#sums", "")
    assert list(editor.save()["fields"]) == ["essay", "total"]
    assert [comment for comment in comments if comment not in editor.path.read_text()] == []

    editor.page.click("#undo")
    editor.page.click("#undo")
    editor.save()
    assert editor.path.read_text() == before_deleting


@pytest.mark.parametrize("lies_turned_by", [90, 180])
def test_a_turned_photo_is_shown_upright_and_its_template_reads(lies_turned_by, open_editor):
    editor = open_editor(image=blank_form().rotate(lies_turned_by, expand=True))
    expect(editor.names).to_have_text(["Student number", "Fee paid", "Office use only"])
    expect(editor.page.locator("#sheet svg")).to_have_attribute("viewBox", "0 0 900 1100")
    editor.click((600, 435))
    editor.press("Delete")
    editor.drag((400, 400), (800, 470))
    editor.page.select_option("#grammar", "amount")
    assert editor.save()["turn"] == 360 - lies_turned_by
    assert [field.label for field in lenet.read_form(filled_form(), editor.path)] == ["204637", None, "38.50"]


def test_the_button_turns_the_form_and_moves_no_box(open_editor):
    editor = open_editor(THREE_FIELDS)
    editor.page.click("#turn")
    expect(editor.page.locator("#sheet image")).to_have_attribute("href", "form-270.png")
    editor.click((1100 - 235, 600))
    expect(editor.page.locator("#name")).to_have_value("a")
    assert editor.save() == tomllib.loads(THREE_FIELDS) | {"turn": 270}


def test_boxes_are_proposed_anew_after_a_turn_unless_one_was_edited(open_editor):
    editor = open_editor(image=blank_form())
    for _ in range(2):
        editor.page.click("#turn")
    expect(editor.page.locator("#hint")).to_have_text("Click a box and type its name.", timeout=PATIENCE)
    expect(editor.names.first).not_to_have_text("Student number")
    editor.names.first.click()
    editor.type("mine\n")
    editor.page.click("#turn")
    editor.page.click("#turn")
    assert next(iter(editor.save()["fields"])) == "mine"


def test_a_taken_name_gets_a_message_and_renaming_happens_once(open_editor):
    editor = open_editor(THREE_FIELDS)
    sums = editor.page.locator("#sums")
    editor.click((600, 235))
    editor.type("total")
    expect(sums).to_have_value("total = a + b")
    editor.press("Enter")
    expect(editor.problem).to_have_text("Not renamed: another field is already named total.")
    editor.page.click("#save")
    expect(editor.status).to_have_text("form.toml: changes not saved")
    expect(editor.names).to_have_text(["a", "b", "total"])

    editor.page.fill("#name", "total-a")
    editor.click((600, 435))
    expect(sums).to_have_value("total = total-a + b")
    expect(editor.problem).to_be_empty()
    editor.press("Control+z")
    expect(sums).to_have_value("total = a + b")
    expect(editor.page.locator("#undo")).to_be_disabled()
    assert editor.path.read_text() == THREE_FIELDS


def test_typing_after_a_click_names_the_box(open_editor):
    editor = open_editor(THREE_FIELDS)
    editor.click((600, 235))
    editor.type("nummer 1")
    editor.names.nth(1).click()
    editor.type("Note")
    assert editor.save()["sums"] == ["total = nummer 1 + Note"]
    expect(editor.names).to_have_text(["nummer 1", "Note", "total"])


def test_limits_and_lists_are_taken_as_people_write_them(open_editor):
    editor = open_editor(THREE_FIELDS)
    page = editor.page
    editor.click((600, 235))
    page.fill("#high", "7,5")
    editor.click((600, 435))
    page.fill("#one_of", "0,5 1,5")
    editor.click((600, 635))
    page.fill("#high", "ten")
    expect(editor.problem).to_contain_text("field 'total': Highest: 'ten' is no number")
    page.click("#save")
    expect(editor.problem).to_contain_text("Not saved")
    page.fill("#high", "10")
    page.get_by_text("How numbers are written").click()
    page.select_option("#decimalMark", "comma")
    keys = editor.save()
    fields = keys["fields"]
    assert keys["decimal_mark"] == "comma"
    assert (fields["a"]["range"], fields["total"]["range"]) == ([0, 7.5], [0, 10])
    assert fields["b"]["one_of"] == ["0.5", "1.5"]
    editor.click((600, 235))
    expect(page.locator("#low")).to_have_value("")
    expect(page.locator("#high")).to_have_value("7,5")


def test_the_page_tells_the_true_state_of_its_file(open_editor):
    editor = open_editor(image=blank_form())
    page, warnings = editor.page, []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    expect(editor.status).to_have_text("form.toml: a new file, not saved yet")
    editor.click((600, 235))
    editor.type("student\n")
    editor.save()
    assert "turn" not in editor.path.read_text()
    page.reload()
    expect(editor.status).to_have_text("form.toml: saved")
    assert warnings == []

    editor.click((600, 235))
    editor.press("Delete")
    good = editor.path.read_text()
    editor.path.write_text(good + "box = [")
    page.click("#save")
    expect(editor.problem).to_contain_text("something else has changed")
    page.reload()
    assert warnings == ["beforeunload"]
    expect(editor.problem).to_contain_text("form.toml: Invalid value")
    expect(editor.status).to_contain_text("reload this page")
    editor.path.write_text(good)
    page.reload()
    expect(editor.names.first).to_have_text("student")


def test_a_filled_cover_sheet_gets_a_named_box_for_each_mark(open_editor):
    editor = open_editor(image=cover_sheet(filled=True))
    expect(editor.names).to_have_text(["Student number", *QUESTIONS, "Total"])
    editor.names.nth(1).click()
    editor.names.nth(12).click(modifiers=["Shift"])
    editor.page.fill("#high", "10")
    editor.names.nth(13).click(modifiers=["Shift"])
    editor.page.click("#add-sum")
    keys = editor.save()
    assert keys["sums"] == [f"Total = {' + '.join(QUESTIONS)}"]
    assert [field.get("range") for field in keys["fields"].values()] == [None, *[[0, 10]] * 12, None]
    np.testing.assert_allclose([field["box"] for field in keys["fields"].values()], [COMB, *CELLS], atol=5)
    read = lenet.read_form(cover_sheet(filled=True), editor.path)
    assert [field.best for field in read] == ["2046375", *MARKS]


def test_only_the_last_of_many_edits_is_read_and_saving_does_not_wait(
    open_editor, page, tmp_path, monkeypatch
):
    reads, has_started, may_end = [], threading.Event(), threading.Event()
    read = FormReader.read

    def held_read(reader, image):
        reads.append(image)
        has_started.set()
        may_end.wait(PATIENCE / 1000)
        return read(reader, image)

    monkeypatch.setattr(FormReader, "read", held_read)
    page.clock.install()
    editor = open_editor(THREE_FIELDS, filled=saved(filled_form(), tmp_path / "filled.png"))
    assert has_started.wait(PATIENCE / 1000)
    editor.click((600, 235))
    for name in ("one", "two", "three", "student"):
        editor.type(f"{name}\n")
        editor.page.clock.run_for(1000)
    assert "student" in editor.save()["fields"]
    expect(editor.page.locator("#trial")).to_have_text("Reading filled.png…")
    may_end.set()
    expect(editor.page.locator("#fields li").first).to_contain_text("student204637", timeout=PATIENCE)
    assert len(reads) == 2


def test_several_boxes_are_moved_named_and_deleted_together(open_editor):
    editor = open_editor(THREE_FIELDS)
    editor.page.keyboard.down("Shift")
    editor.drag((350, 150), (500, 700))
    editor.click((600, 635))
    editor.page.keyboard.up("Shift")
    editor.drag((600, 235), (890, 285))  # The wider box stops both at the page's edge.
    editor.type("q07\n")
    keys = editor.save()
    assert keys["sums"] == ["total = q07 + q08"]
    boxes = [[500, 250, 800, 320], [500, 450, 900, 520], [400, 600, 800, 670]]
    np.testing.assert_allclose([field["box"] for field in keys["fields"].values()], boxes, atol=2)
    editor.press("Delete")
    expect(editor.names).to_have_text(["total"])
    expect(editor.problem).to_contain_text("'q07' is no name of this template")
    editor.press("Control+z", "Control+a", "Delete")
    expect(editor.names).to_have_count(0)


def test_fields_are_reordered(open_editor):
    editor = open_editor(THREE_FIELDS)
    editor.page.get_by_label("Select b").tap()
    editor.page.get_by_label("Select total").tap()
    editor.page.click("#earlier")
    editor.page.click("#earlier")
    expect(editor.names).to_have_text(["b", "total", "a"])
    editor.names.first.click()
    editor.press("Alt+ArrowDown")
    assert list(editor.save()["fields"]) == ["total", "b", "a"]


def test_a_box_is_split_into_equal_cells(open_editor):
    editor = open_editor(THREE_FIELDS.replace('sums = ["total = a + b"]', ""))
    page = editor.page
    editor.click((600, 435))
    page.fill("#high", "5")
    page.fill("#columns", "60")
    page.click("#split")
    expect(editor.problem).to_have_text("Not split: the cells would be too small.")
    page.fill("#columns", "2")
    page.fill("#rows", "2")
    page.click("#split")
    expect(editor.names).to_have_text(["a", "b1", "b2", "b3", "b4", "total"])
    editor.type("q\n")
    fields = editor.save()["fields"]
    cells = [[400, 400, 600, 435], [600, 400, 800, 435], [400, 435, 600, 470], [600, 435, 800, 470]]
    assert [fields[f"q{number}"] for number in (1, 2, 3, 4)] == [
        {"box": box, "range": [0, 5]} for box in cells
    ]


@pytest.mark.parametrize(("turn", "box"), [(0, [200, 800, 600, 900]), (90, [200, 200, 300, 600])])
def test_a_pdfs_field_takes_after_all_its_parents(turn, box, open_editor, tmp_path):
    (tmp_path / "scan.pdf").write_bytes(bound([blank_form()]))
    with pikepdf.open(tmp_path / "scan.pdf") as pdf:
        family = pdf.make_indirect(pikepdf.Dictionary(T="pupil", FT=pikepdf.Name.Tx, Ff=1 << 24, MaxLen=5))
        for name in ("home", "zip"):
            family = pdf.make_indirect(pikepdf.Dictionary(T=name, Parent=family))
        widget = pikepdf.Dictionary(Subtype=pikepdf.Name.Widget, Parent=family, Rect=[72, 72, 216, 108])
        pdf.pages[0].Annots = [None, pdf.make_indirect(widget)]
        family.Kids = [pdf.pages[0].Annots[1]]
        family.Parent.Kids = [family]
        family.Parent.Parent.Kids = [family.Parent]
        pdf.Root.AcroForm = pikepdf.Dictionary(Fields=[family.Parent.Parent])
        pdf.pages[0].Rotate = turn
        pdf.save(tmp_path / "form.pdf")
    editor = open_editor(form="form.pdf")
    assert editor.save()["fields"] == {"pupil.home.zip": {"box": box, "pattern": r"\d{5}"}}


def test_every_cell_of_a_split_box_has_its_keys_and_its_sum_must_be_mended(page, open_editor):
    keys = 'brackets = "minus"  # a penalty\nrange = [-inf, 1.125]\n'
    text = THREE_FIELDS.replace("a + b", "a + b1").replace("[fields.b]\n", f"[fields.b1]\n{keys}")
    editor = open_editor(text)
    editor.click((600, 435))
    page.click("#split")
    expect(editor.problem).to_contain_text("'b1' is no name")
    page.fill("#sums", "total = a + b1.1 + b1.2")
    fields = editor.save()["fields"]
    for name in ("b1.1", "b1.2"):
        assert (fields[name]["brackets"], fields[name]["range"]) == ("minus", [-np.inf, 1.125])
    assert editor.path.read_text().count("# a penalty") == 1
