"""`lenet review`, and the guide that leads through it."""

import http.client
import json
import re
import shutil
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import openpyxl
import pytest
from helpers import LENET, ROOT, handwritten, run_lenet, saved, typed
from paper import bound, filled_form, table_page, template_in
from PIL import Image

import lenet

HOSTILE = "<img src=x onerror=alert(1)>.png"


@contextmanager
def reviewing(folder, results="results.jsonl", output="checked"):
    with subprocess.Popen(
        [LENET, "review", results, "-o", output], cwd=folder, stdout=subprocess.PIPE
    ) as process:
        try:
            yield process.stdout.readline().decode().strip()
        finally:
            process.kill()


def ask(address, path, body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(address).netloc)
    connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
    answer = connection.getresponse()
    return answer.status, answer.read()


def enter(address, place, label):
    return ask(address, "/entry", {"place": place, "label": label}, Origin=address.rstrip("/"))[0]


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
    return page.input_value("#label")


@pytest.mark.parametrize("width", [1100, 360])
def test_the_keys_confirm_correct_and_go_back_and_a_kill_loses_nothing(page, folder, width):
    page.set_viewport_size({"width": width, "height": 700})
    with reviewing(folder) as address:
        page.goto(address)
        assert shown(page, HOSTILE) == "3058"
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.keyboard.press("Escape")
        assert shown(page, "a.png") == "472"
        page.keyboard.press("ArrowUp")
        assert shown(page, "no number") == ""
        page.keyboard.type("03058\n")
        shown(page, "a.png")
    assert [item["label"] for item in results_in(folder)] == [None, "03058", "96"]

    with reviewing(folder) as address:
        page.goto(address)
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


def test_it_serves_only_its_crops_and_takes_writes_only_from_its_page(folder):
    with reviewing(folder) as address:
        paths = "/crops/0.png", "/crops/3.png", "/a.png", "/../results.jsonl", "/crops/../a.png"
        assert [ask(address, path)[0] for path in paths] == [200, 404, 404, 404, 404]
        assert ask(address, "/items.json", Host="example.org")[0] == 403
        for origin in ({}, {"Origin": "http://example.org"}, {"Origin": "http://127.0.0.1:1"}):
            assert ask(address, "/entry", {"place": 0, "label": "1"}, **origin)[0] == 403
        assert [enter(address, *each) for each in ((-1, "1"), (0, "=A1"), (0, " "), ("0", "1"))] == [422] * 4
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
    ],
)
def test_what_cannot_be_reviewed_gets_one_line(folder, content, output, cause):
    (folder / "other.jsonl").write_text(content)
    done = run_lenet("review", "other.jsonl", "-o", output, cwd=folder)
    assert (done.returncode > 0, done.stderr.count("\n"), cause in done.stderr) == (True, 1, True), (
        done.stderr
    )


def test_the_guide_from_a_pdf_to_a_spreadsheet(tmp_path):
    truths = [(f"{204637 + 1111 * page}", f"{38 + page}.50") for page in range(7)]
    (tmp_path / "forms.pdf").write_bytes(bound([filled_form(*each) for each in truths]))
    template_in(tmp_path)
    guide = (ROOT / "docs" / "forms-guide.md").read_text()
    for command in re.findall(r"^lenet (.*)$", guide, re.MULTILINE):
        words, _, output = command.partition(" > ")
        if words.startswith("review"):
            with reviewing(tmp_path, *words.split()[1::2]) as address:
                for page, field in ((page, field) for page in range(7) for field in (0, 1)):
                    assert enter(address, 3 * page + field, truths[page][field]) == 200
            continue
        done = run_lenet(*words.split(), *["--epochs", "1"] * words.startswith("train"), cwd=tmp_path)
        assert done.returncode in (0, 3), done.stderr
        if output:
            (tmp_path / output).write_text(done.stdout)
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
