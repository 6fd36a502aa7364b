"""`lenet review`, and the guide that leads through it."""

import json
import re
import shutil
from io import BytesIO
from itertools import chain

import openpyxl
import pytest
from helpers import ROOT, blank, handwritten, run_lenet, saved, typed
from paper import blank_form, bound, filled_form, table_page
from PIL import Image
from playwright.sync_api import expect
from serving import ask, fits, send, serving

import lenet
from lenet.web.review.folder import Review

HOSTILE = "<img src=x onerror=alert(1)>.png"


def reviewing(folder, results="results.jsonl", output="checked"):
    return serving(folder, "review", results, "-o", output)


def enter(address, place, label, **more):
    return send(address, "/entry", place=place, label=label, **more)[0]


def results_in(folder):
    return [json.loads(line) for line in (folder / "checked" / "results.jsonl").read_text().splitlines()]


@pytest.fixture
def folder(tmp_path):
    """Three items, which are rejected but for the last, and whose first is the surest."""
    items = []
    for name, text, confidence in (("a.png", "472", 0.8), (HOSTILE, "3058", 0.6), ("c.png", "96", None)):
        item = lenet.read(saved(typed(text), tmp_path / name))[0].to_dict() | {"source": name}
        items.append(
            item | {"label": None, "reject": "ambiguous", "confidence": confidence} if confidence else item
        )
    (tmp_path / "results.jsonl").write_text("".join(f"{json.dumps(item)}\n" for item in items))
    return tmp_path


def shown(page, where):
    page.locator("#where", has_text=where).wait_for()
    page.locator("#crop").wait_for()
    page.wait_for_timeout(500)  # A press that follows the last one sooner is taken for a bounce.
    return page.input_value("#label")


@pytest.mark.parametrize("width", [1100, 320])
def test_the_keys_confirm_correct_and_go_back_and_a_kill_loses_nothing(page, folder, width):
    page.set_viewport_size({"width": width, "height": 700})
    with reviewing(folder) as address:
        page.goto(address)
        assert shown(page, HOSTILE) == "3058"
        assert fits(page, width)
        page.keyboard.press("Escape")
        assert shown(page, "a.png") == "472"
        page.keyboard.press("ArrowUp")
        assert shown(page, "no number") == ""
        page.keyboard.type("03058\n")
        shown(page, "a.png")
    assert [item["label"] for item in results_in(folder)] == [None, "03058", "96"]

    with reviewing(folder) as again:
        assert again == address
        page.reload()
        assert shown(page, "a.png") == "472"
        page.tap("#confirm")
        page.get_by_text("All are checked").wait_for()
        page.select_option("#which", "others")
        assert shown(page, "c.png") == "96"
        page.tap("#none")
        page.get_by_text("All are checked").wait_for()
    assert [(item["label"], item["reject"]) for item in results_in(folder)] == [
        ("472", None),
        ("03058", None),
        (None, "no-number"),
    ]
    assert (
        (folder / "checked" / "results.csv")
        .read_text()
        .splitlines()[1]
        .startswith("a.png,lenet5-context.numbers,472,")
    )
    assert lenet.evaluate("numbers", folder / "checked" / "labels.csv").wrong == 1


def test_no_key_is_dropped_no_tap_counts_twice_and_no_entry_is_lost(page, folder):
    def labels():
        return [each["label"] for each in results_in(folder)]

    with reviewing(folder) as address:
        page.goto(address)
        shown(page, HOSTILE)
        page.dblclick("#confirm", delay=60)
        shown(page, "a.png")
        assert labels() == [None, "3058", "96"]
        page.keyboard.press("ArrowUp")
        shown(page, HOSTILE)
        page.keyboard.type("12\n34\n")
        page.get_by_text("All are checked").wait_for()
        assert labels() == ["34", "12", "96"]

        page.keyboard.press("ArrowUp")
        shown(page, "a.png")
        page.keyboard.press("Escape")
        page.get_by_text("All are checked").wait_for()
        page.keyboard.press("Control+z")
        assert (shown(page, "a.png"), labels()[0]) == ("34", "34")

        assert enter(address, 0, "56") == 200  # From another tab.
        page.keyboard.type("78\n")
        expect(page.locator("#problem")).to_contain_text("another tab")
        assert (page.input_value("#label"), labels()[0]) == ("56", "56")


def test_any_cell_is_corrected_on_its_page_and_the_workbook_follows(page, tmp_path):
    (tmp_path / "a.pdf").write_bytes(bound([table_page().rotate(90, expand=True), blank()]))
    done = run_lenet("table", "a.pdf", "--range", "-50", "999", "--json", cwd=tmp_path)
    (tmp_path / "results.jsonl").write_text(done.stdout)
    with reviewing(tmp_path) as address:
        page.goto(address)
        assert shown(page, "page 1, table 1, row 3, column 1") == "3058"
        expect(page.locator("#reason")).to_contain_text("not from -50 to 999")
        expect(page.locator("#unread")).to_contain_text("a.pdf, page 2: No table was found")
        page.keyboard.type("1.2.3")
        expect(page.locator("#problem")).to_have_text("This does not fit the grammar.")
        page.keyboard.press("Enter")
        expect(page.locator("#problem")).to_contain_text("Confirm again")
        page.wait_for_timeout(200)  # A press that comes sooner is taken for a bounce.
        page.keyboard.press("Enter")
        page.get_by_text("But see what was not read").wait_for()
        for place, where, text in ((1, "row 1, column 2", "=Weight"), (7, "row 3, column 2", "0,50")):
            page.select_option("#which", "others")
            page.click(f'#sheet [data-place="{place}"]')
            shown(page, where)
            with page.expect_response("**/entry"):
                page.keyboard.type(f"{text}\n")
        download = ask(address, "/results.xlsx")[1]
    for book in (BytesIO(download), tmp_path / "checked" / "results.xlsx"):
        rows = list(openpyxl.load_workbook(book).active.values)
        assert (rows[0], rows[2]) == (("Item", "=Weight", "Count"), ("1.2.3", 0.5, -34))
    labels = (tmp_path / "checked" / "labels.csv").read_text().split()[1:]
    assert labels == ["crops/000001.png,rubbish", "crops/000007.png,0.50"]


def test_an_edited_spreadsheet_is_never_overwritten(folder):
    sheet = folder / "checked" / "results.csv"
    with reviewing(folder) as address:
        sheet.write_text("mine")
        assert enter(address, 0, "1") == 200
    assert [each.read_text() for each in sheet.parent.glob("results.*.csv")] == ["mine"]
    sheet.write_text("mine again")
    done = run_lenet("review", "results.jsonl", "-o", "checked", cwd=folder)
    assert (done.returncode, "was edited" in done.stderr, sheet.read_text()) == (2, True, "mine again")


def test_another_file_of_the_same_name_is_never_shown(folder, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    saved(typed("555"), elsewhere / "a.png")
    with reviewing(elsewhere, folder / "results.jsonl") as address:
        assert lenet.read(ask(address, "/crops/0.png")[1])[0].best == "472"
        (folder / "a.png").unlink()
        assert b"not the file that was read" in ask(address, "/crops/0.png")[1]


def test_a_large_review_keeps_an_entry_that_only_its_journal_holds(folder):
    (folder / "results.jsonl").write_text((folder / "results.jsonl").read_text() * 200)
    with reviewing(folder) as address:
        assert enter(address, 300, "007") == 200
    assert not (folder / "checked" / "results.jsonl").exists()
    Review(folder / "results.jsonl", folder / "checked").publish()
    assert results_in(folder)[300]["label"] == "007"


def test_it_serves_only_its_crops_and_takes_writes_only_from_its_page(folder):
    with reviewing(folder) as address:
        paths = "/crops/0.png", "/crops/3.png", "/a.png", "/../results.jsonl", "/crops/../a.png"
        assert [ask(address, path)[0] for path in paths] == [200, 404, 404, 404, 404]
        assert ask(address, "/about.json", Host="example.org")[0] == 403
        for origin in ({}, {"Origin": "http://example.org"}, {"Origin": "http://127.0.0.1:1"}):
            assert ask(address, "/entry", {"place": 0, "label": "1"}, **origin)[0] == 403
        assert [enter(address, *each) for each in ((-1, "1"), (0, "=A1"), (0, "1\x1b"), ("0", "1"))] == [
            422
        ] * 4
    assert not any("reviewed" in item for item in results_in(folder))


def test_a_second_review_cannot_undo_the_first(folder):
    with reviewing(folder) as first, reviewing(folder) as second:
        assert (enter(second, 0, "11"), enter(first, 1, "22")) == (200, 422)
    assert [item["label"] for item in results_in(folder)] == ["11", None, "96"]


@pytest.mark.parametrize(
    ("command", "image", "place", "row"),
    [
        ("classify", handwritten(3), 0, "a.png,lenet-deep.photos,5,"),
        ("table", table_page().rotate(180), 3, "5,12.50,007"),
    ],
    ids=["classify", "table"],
)
def test_the_folder_has_the_csv_of_its_command_and_upright_crops(command, image, place, row, tmp_path):
    saved(image, tmp_path / "a.png")
    (tmp_path / "results.jsonl").write_text(run_lenet(command, "a.png", "--json", cwd=tmp_path).stdout)
    with reviewing(tmp_path) as address:
        assert enter(address, place, "5") == 200
    assert (tmp_path / "checked" / "results.csv").read_text().splitlines()[1].startswith(row)
    (crop,) = (tmp_path / "checked" / "crops").iterdir()
    assert lenet.read(Image.open(crop))[0].best == ("472" if place else "3")


@pytest.mark.parametrize(
    ("content", "output", "cause"),
    [
        ("", "checked", "holds no results"),
        ("source,model\n", "checked", "line 1: this is not what --json prints"),
        ('{"source": "lost.png", "model": "m"}', "checked", "lost.png is not found"),
        ('{"source": "a.png", "model": "m"}', ".", "exists"),
        ('{"source": "a.png", "model": "m"}', "x.xlsx", "-o names a folder"),
    ],
)
def test_what_cannot_be_reviewed_gets_one_line(folder, content, output, cause):
    (folder / "other.jsonl").write_text(content)
    done = run_lenet("review", "other.jsonl", "-o", output, cwd=folder)
    assert (done.returncode > 0, done.stderr.count("\n"), cause in done.stderr) == (True, 1, True), (
        done.stderr
    )


def test_the_guide_from_mark_sheets_to_a_gradebook(tmp_path):
    truths = [(f"{204637 + 1111 * page}", f"{38 + page}.50") for page in range(7)]
    (tmp_path / "forms.pdf").write_bytes(bound([filled_form(*each) for each in truths]))
    saved(blank_form(), tmp_path / "blank.png")
    (tmp_path / "roster.csv").write_text(
        "id,name\n" + "".join(f"{each},Pupil {each[-1]}\n" for each, _ in truths)
    )
    guide = (ROOT / "docs" / "guides" / "forms.md").read_text()
    for command in re.findall(r"^lenet (.*)$", guide, re.MULTILINE):
        words, _, output = command.partition(" > ")
        if words.startswith("template"):
            with serving(tmp_path, *words.split()) as address:
                about = json.loads(ask(address, "/form.json")[1])
                student, fee, _ = about["proposed"]
                student["keys"]["one_of"], fee["keys"]["decimals"] = "roster.csv", 2
                assert send(address, "/save", **about["draft"] | {"fields": [student, fee]})[0] == 200
        elif words.startswith("review"):
            with serving(tmp_path, *words.split()) as address:
                for place, truth in enumerate(chain(*truths)):
                    assert enter(address, place, truth) == 200
        else:
            done = run_lenet(*words.split(), *["--epochs", "1"] * words.startswith("train"), cwd=tmp_path)
            assert done.returncode in (0, 3), done.stderr
            if output:
                (tmp_path / output).write_text(done.stdout)
    assert openpyxl.load_workbook(tmp_path / "checked" / "results.xlsx").active["E2"].value == "Pupil 7"
    rows = list(openpyxl.load_workbook(tmp_path / "forms.xlsx").active.values)
    assert [row[2:4] for row in rows[1:]] == [(int(student), float(total)) for student, total in truths]


@pytest.mark.parametrize("command", ["classify", "read"])
def test_a_review_of_format_1_resumes_whole(command, tmp_path):
    folder = shutil.copytree(ROOT / "tests" / "fixtures" / "review-format-1", tmp_path / "old")
    before = (folder / command / "results.jsonl").read_text().splitlines()
    with reviewing(folder, f"{command}.jsonl", command) as address:
        assert enter(address, 1, "9") == 200
    first, second = (folder / command / "results.jsonl").read_text().splitlines()
    assert (first, json.loads(second)["label"]) == (before[0], "9")
    assert (folder / command / "labels.csv").read_text().split()[1:] == [
        "crops/000000.png,17",
        "crops/000001.png,9",
    ]
    other = {"classify": "read", "read": "classify"}[command]
    assert "other results" in run_lenet("review", f"{other}.jsonl", "-o", command, cwd=folder).stderr
