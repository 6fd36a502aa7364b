"""`lenet review`: its folder, its command, and the guide that leads through it."""

import base64
import json
import re
import shutil
import signal
import subprocess
from io import BytesIO
from itertools import chain

import openpyxl
import pytest
from helpers import LENET, ROOT, blank, handwritten, run_lenet, saved, typed
from paper import blank_form, bound, filled_form, table_page
from PIL import Image
from piles import (
    Person,
    labels_in,
    mark_sheet,
    rejected,
    results_in,
    reviewing,
    table,
    taught,
    unaligned_sheet,
    workbook_rows,
    write_results,
)
from serving import ask, send, serving

import lenet
from lenet.web.review.folder import FEW_ITEMS

FIXTURES = ROOT / "tests" / "fixtures"


def enter(address, place, label, **more):
    return send(address, "/entry", place=place, label=label, **more)[0]


def view(address, name):
    return json.loads(ask(address, f"/{name}.json")[1])


@pytest.fixture
def folder(tmp_path):
    """Three items of `read`, which are rejected but for the last, and whose first is the surer."""
    items = []
    for name, text, confidence in (("a.png", "472", 0.8), ("b.png", "3058", 0.6), ("c.png", "96", None)):
        item = lenet.read(saved(typed(text), tmp_path / name))[0].to_dict() | {"source": name}
        items.append(item | rejected(label=None, confidence=confidence) if confidence else item)
    write_results(tmp_path, items)
    return tmp_path


def test_crops_come_least_sure_first_and_a_kill_loses_nothing(page, folder):
    command = "review", "results.jsonl", "-o", "checked"
    with serving(folder, *command) as address:
        person = Person(page, address)
        assert person.sees == ("b.png, page 1", "3058")
        person.type("03058\n")
    with serving(folder, *command) as again:
        assert again == address
        person = Person(page, address)
        assert person.sees == ("a.png, page 1", "472")
        person.press("Enter")
    assert labels_in(folder) == ["472", "03058", "96"]
    first_row = (folder / "checked" / "results.csv").read_text().splitlines()[1]
    assert first_row.startswith("a.png,lenet5-context.numbers,472,")
    assert lenet.evaluate("numbers", folder / "checked" / "labels.csv").wrong == 1


def test_any_cell_of_a_turned_page_is_corrected_and_the_workbook_follows(page, tmp_path):
    (tmp_path / "a.pdf").write_bytes(bound([table_page().rotate(90, expand=True), blank()]))
    done = run_lenet("table", "a.pdf", "--range", "-50", "999", "--json", cwd=tmp_path)
    (tmp_path / "results.jsonl").write_text(done.stdout)
    with reviewing(tmp_path) as address:
        person = Person(page, address)
        assert person.sees == ("table 1, row 3, column 1 a.pdf, page 1", "3058")
        assert "not from -50 to 999" in person.reads("reason")
        assert person.pages == ["1 to check", "no table"]
        person.type("1.2.3\n")
        assert person.reads("problem") == "This does not fit the grammar. Confirm again to keep it."
        person.press("Enter")
        person.press("PageUp")
        for place, text in ((1, "=Weight"), (7, "0,50")):
            person.open(place)
            person.type(f"{text}\n")
        download = ask(address, "/results.xlsx")[1]
    for book in (BytesIO(download), tmp_path / "checked" / "results.xlsx"):
        rows = list(openpyxl.load_workbook(book).active.values)
        assert (rows[0], rows[2]) == (("Item", "=Weight", "Count"), ("1.2.3", 0.5, -34))
    assert taught(tmp_path) == ["rubbish"]  # Neither a label against the grammar, nor one for an empty cell.


def test_the_sums_of_a_tables_template_are_live_along_rows_and_columns(tmp_path):
    saved(table_page([["12", "25", "37"], ["43", "14", "57"], ["55", "39", "94"]]), tmp_path / "a.png")
    template = 'total_row = true\nsums = ["c = a + b"]\n[columns.a]\n[columns.b]\n[columns.c]\n'
    (tmp_path / "t.toml").write_text(template)
    done = run_lenet("table", "a.png", "--template", "t.toml", "--json", cwd=tmp_path)
    (tmp_path / "results.jsonl").write_text(done.stdout)
    with reviewing(tmp_path) as address:
        assert "sum does not hold" in send(address, "/entry", place=0, label="13")[1]["objection"]
        enter(address, 0, "13", overrule=True)
        assert view(address, "rejected")["waiting"] == [2, 6]
        notes = [results_in(tmp_path)[place]["note"] for place in (2, 6)]
        assert notes == ["a + b comes to 38", "its column comes to 56"]
        enter(address, 2, "38", overrule=True)
        assert view(address, "rejected")["waiting"] == [6, 8]


def test_a_total_that_was_put_back_keeps_its_entry_over_a_restart(tmp_path):
    write_results(tmp_path, mark_sheet(tmp_path, "a.png", "101 7 5 72", total=rejected()))
    with reviewing(tmp_path) as address:
        enter(address, 3, "12")
        enter(address, 1, "-", overrule=True)  # A dash counts as 0.
    with reviewing(tmp_path) as address:
        total = view(address, "items/3")
        assert (total["isOpen"], total["text"]) == (True, "12")
        assert total["hints"][0]["text"] == "q1 + q2 comes to 5, but this total is 12"
        enter(address, 1, "7")
        assert view(address, "rejected")["waiting"] == []
    assert (labels_in(tmp_path)[3], results_in(tmp_path)[3]["reviewed"]) == ("12", True)


def test_results_without_their_sums_never_show_an_outdated_one(tmp_path):
    sheet = mark_sheet(
        tmp_path, "a.png", "101 1 5 12", total=rejected("sum-differs", note="q1 + q2 comes to 6")
    )
    del sheet[3]["sums"]
    write_results(tmp_path, sheet)
    with reviewing(tmp_path) as address:
        assert "comes to 6" in view(address, "items/3")["reason"]
        enter(address, 1, "7")
        assert view(address, "items/3")["reason"].endswith("Add them up again.")


def test_undoing_every_entry_gives_the_results_back(tmp_path):
    write_results(tmp_path, mark_sheet(tmp_path, "a.png", "101 7 5 12"))
    with reviewing(tmp_path) as address:
        entries = (1, "8"), (1, "-"), (0, "102"), (3, "5")
        answers = [
            send(address, "/entry", place=place, label=text, overrule=True)[1] for place, text in entries
        ]
        for answer in reversed(answers):
            assert ask(address, "/undo", answer["undo"], Origin=address.rstrip("/")) == (200, b"{}")
    assert (tmp_path / "checked" / "results.jsonl").read_text() == (tmp_path / "results.jsonl").read_text()


def test_a_sum_raises_no_objection_while_another_part_is_in_doubt(tmp_path):
    write_results(tmp_path, mark_sheet(tmp_path, "a.png", "101 1 6 12", q1=rejected(), q2=rejected()))
    with reviewing(tmp_path) as address:
        assert "undo" in send(address, "/entry", place=1, label="7")[1]
        assert "objection" in send(address, "/entry", place=2, label="6")[1]
        assert "undo" in send(address, "/entry", place=2, label="5")[1]
    assert labels_in(tmp_path) == ["101", "7", "5", "12"]


@pytest.mark.parametrize(("guess", "notation"), [("7.396", {"decimal_mark": "comma"}), ("1.79e+00", {})])
def test_a_confirmed_guess_keeps_its_value(tmp_path, guess, notation):
    keys = rejected(expects={"grammar": "decimal"} | notation)
    write_results(tmp_path, table(tmp_path, "a.png", [[guess]], {(0, 0): keys}))
    with reviewing(tmp_path) as address:
        enter(address, 0, guess)
    assert labels_in(tmp_path) == [guess]


def test_a_table_that_misfits_its_template_is_dismissed_alone(tmp_path):
    misfit = dict.fromkeys([(0, 0), (0, 1)], rejected("not-this-form"))
    write_results(
        tmp_path,
        table(tmp_path, "a.png", [["1", "2"]]),
        table(
            tmp_path, "b.png", [["3", "4"], ["5", "6"]], misfit | {(1, 0): {"table": 1}, (1, 1): {"table": 1}}
        ),
    )
    with reviewing(tmp_path) as address:
        assert view(address, "rejected")["waiting"] == [2]
        send(address, "/dismiss", place=2)
    assert (tmp_path / "checked" / "results.csv").read_text() == "1,2\n\n5,6\n"


def test_the_only_page_can_be_dismissed(tmp_path):
    write_results(tmp_path, unaligned_sheet(tmp_path, "a.png", "101 7 5 12"))
    with reviewing(tmp_path) as address:
        send(address, "/dismiss", place=0)
    assert workbook_rows(tmp_path)[1][-1] == "dismissed"


def test_a_rescan_joins_the_folder_however_its_results_are_given(tmp_path):
    first = mark_sheet(tmp_path, "a.png", "101 7 5 12", q1=rejected())
    last = mark_sheet(tmp_path, "c.png", "103 1 1 2", q1=rejected())
    write_results(tmp_path, first, unaligned_sheet(tmp_path, "b.png", "102 3 4 7"), last)
    with reviewing(tmp_path) as address:
        enter(address, 9, "1.0")

    # The rescan has replaced its file, and the whole pile was read again.
    rescan = mark_sheet(tmp_path, "b.png", "102 3 4 7")
    write_results(tmp_path, first, rescan, last)
    write_results(tmp_path, rescan, name="rescan.jsonl")
    with serving(tmp_path, "review", "rescan.jsonl", "results.jsonl", "-o", "checked"):
        assert labels_in(tmp_path)[8:] == ["103", "1.0", "1", "2", "102", "3", "4", "7"]

    done = run_lenet("review", "rescan.jsonl", "-o", "checked", cwd=tmp_path)
    assert (done.returncode, "give its earlier results too" in done.stderr) == (2, True)
    assert (len(results_in(tmp_path)), taught(tmp_path)) == (16, ["1.0"])


def test_results_that_powershell_wrote_are_opened(tmp_path):
    write_results(tmp_path, mark_sheet(tmp_path, "a.png", "101 7 5 12"))
    results = tmp_path / "results.jsonl"
    results.write_bytes(results.read_text().replace("\n", "\r\n").encode("utf-16"))
    with reviewing(tmp_path):
        assert labels_in(tmp_path) == ["101", "7", "5", "12"]


def test_an_edited_spreadsheet_is_never_overwritten(folder):
    sheet = folder / "checked" / "results.csv"
    with reviewing(folder) as address:
        sheet.write_text("mine")
        assert enter(address, 0, "1") == 200
    assert [each.read_text() for each in sheet.parent.glob("results.*.csv")] == ["mine"]
    sheet.write_text("mine again")
    done = run_lenet("review", "results.jsonl", "-o", "checked", cwd=folder)
    assert (done.returncode, "was edited" in done.stderr, sheet.read_text()) == (2, True, "mine again")


def test_another_file_of_the_same_name_is_never_shown(folder, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    typed("555").save("a.png")
    with reviewing(folder) as address:
        crop = base64.b64decode(view(address, "items/0")["crop"].partition(",")[2])
        assert lenet.read(crop)[0].best == "472"
        (folder / "a.png").unlink()
        item = view(address, "items/0")
        assert (item["crop"], "not the file that was read" in item["instead"]) == (None, True)


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGTERM, signal.SIGKILL])
def test_a_large_review_writes_its_entries_when_its_terminal_closes(page, tmp_path, ending):
    write_results(tmp_path, *[table(tmp_path, "a.png", [["1", "2"]], {(0, 0): rejected()})] * FEW_ITEMS)
    command = [LENET, "review", "results.jsonl", "-o", "checked"]

    def heed_hangups():  # The tests may run under nohup.
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, preexec_fn=heed_hangups) as process:
        try:
            Person(page, process.stdout.readline().decode().strip()).type("007\n")
        finally:
            process.send_signal(ending)
    if ending == signal.SIGKILL:  # Nothing can be written then, so the next start reads the journal.
        with reviewing(tmp_path):
            assert labels_in(tmp_path)[0] == "007"
    else:
        assert (labels_in(tmp_path)[0], taught(tmp_path)) == ("007", ["007"])
        assert workbook_rows(tmp_path) == [("007", 2)]


def test_it_serves_only_its_pictures_and_takes_writes_only_from_its_page(folder):
    with reviewing(folder) as address:
        paths = "/items/3.json", "/pages/3-0.jpg", "/a.png", "/../results.jsonl", "/pages/../a.png"
        assert {ask(address, path)[0] for path in paths} == {404}
        assert [ask(address, "/items/0.json", Host=host)[0] for host in ("localhost", "example.org")] == [
            200,
            403,
        ]
        for origin in ({}, {"Origin": "http://example.org"}, {"Origin": "http://127.0.0.1:1"}):
            assert ask(address, "/entry", {"place": 0, "label": "1"}, **origin)[0] == 403
        bad_entries = (-1, "1"), (0, "=A1"), (0, "1\x1b"), (0, ""), ("0", "1")
        assert {enter(address, *entry) for entry in bad_entries} == {422}
    assert not any("reviewed" in item for item in results_in(folder))


def test_a_second_review_cannot_undo_the_first(folder):
    with reviewing(folder) as first, reviewing(folder) as second:
        assert (enter(second, 0, "11"), enter(first, 1, "22")) == (200, 422)
    assert labels_in(folder) == ["11", None, "96"]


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
                student, fee, _ = json.loads(ask(address, "/proposed-0.json")[1])
                student["controls"]["one_of"], fee["controls"]["decimals"] = "roster.csv", "2"
                draft = about["draft"] | {"fields": [student, fee]}
                assert send(address, "/save", draft=draft, version=about["version"])[0] == 200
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
    folder = shutil.copytree(FIXTURES / "review-format-1", tmp_path / "old")
    before = (folder / command / "results.jsonl").read_text().splitlines()
    with serving(folder, "review", f"{command}.jsonl", "-o", command) as address:
        assert enter(address, 1, "9") == 200
    first, second = (folder / command / "results.jsonl").read_text().splitlines()
    assert (first, json.loads(second)["label"]) == (before[0], "9")
    assert (folder / command / "labels.csv").read_text().split()[1:] == [
        "crops/000000.png,17",
        "crops/000001.png,9",
    ]
    other = {"classify": "read", "read": "classify"}[command]
    assert "other results" in run_lenet("review", f"{other}.jsonl", "-o", command, cwd=folder).stderr


def test_a_forms_review_of_format_1_resumes_with_its_journal(tmp_path):
    shutil.copytree(FIXTURES / "templates-format-1", tmp_path, dirs_exist_ok=True)
    shutil.copytree(FIXTURES / "review-form-format-1", tmp_path / "checked")
    (tmp_path / "form.jsonl").rename(tmp_path / "results.jsonl")
    with reviewing(tmp_path) as address:
        assert enter(address, 4, "4") == 200
    assert workbook_rows(tmp_path)[1] == ("form.png", 1, 204637, 17, None, 4, 4, "Ada", None)
    assert taught(tmp_path) == ["17", "rubbish", "4"]
