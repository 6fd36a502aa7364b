"""`-o FILE.xlsx` loses neither a person's work nor a run's."""

import os
import shlex
import signal
import subprocess
import zipfile
from io import BytesIO

import openpyxl
import pytest
from helpers import LENET, blank, heed_ctrl_c, run_lenet, saved
from paper import bound, table_page

import lenet
from lenet.documents.workbook import workbook_of
from lenet.documents.workbook_file import require_replaceable_workbook, save_partial, save_whole
from lenet.images.documents import RestOf, pages_of
from lenet_cli.interrupts import CtrlC


def content_with(*labels, source="a.png"):
    cells = [lenet.Cell(source, "", each, line=n, table=0, row=0, column=n) for n, each in enumerate(labels)]
    return workbook_of(cells)[0]


def first_cell(path):
    return openpyxl.load_workbook(path).active["A1"].value


def corrected(path):
    book = openpyxl.load_workbook(path)
    book.active["A1"] = 99
    book.save(path)


def patched_in_place(path):
    with zipfile.ZipFile(path, "a") as parts:  # This keeps the zip file's comment.
        parts.writestr("customXml/item1.xml", "<note/>")


def test_a_workbook_of_ours_is_replaced(tmp_path):
    for label in "12":
        assert save_whole(content_with(label), tmp_path / "a.xlsx", force=False) == tmp_path / "a.xlsx"
    assert first_cell(tmp_path / "a.xlsx") == 2


@pytest.mark.parametrize("change", [corrected, patched_in_place, lambda path: path.write_text("notes")])
def test_a_workbook_that_someone_saved_is_replaced_only_by_force(change, tmp_path):
    change(path := save_whole(content_with("1"), tmp_path / "a.xlsx", force=False))
    with pytest.raises(lenet.UsageError, match="--force"):
        require_replaceable_workbook(path, force=False)
    assert first_cell(save_whole(content_with("2"), path, force=True)) == first_cell(path) == 2


def test_corrections_that_are_saved_during_a_run_stay_beside_its_workbook(tmp_path):
    corrected(path := save_whole(content_with("1"), tmp_path / "a.xlsx", force=False))
    assert save_whole(content_with("2"), path, force=False) == tmp_path / "a-new.xlsx"
    assert (first_cell(path), first_cell(tmp_path / "a-new.xlsx")) == (99, 2)


def test_the_command_refuses_before_it_reads_and_obeys_force(tmp_path):
    corrected(save_whole(content_with("1"), tmp_path / "mine.xlsx", force=False))
    done = run_lenet("table", "lost.png", "-o", "mine.xlsx", cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n"), "--force" in done.stderr) == (2, 1, True)
    assert first_cell(tmp_path / "mine.xlsx") == 99
    run_lenet("table", saved(table_page(), tmp_path / "a.png"), "-o", "mine.xlsx", "--force", cwd=tmp_path)
    assert first_cell(tmp_path / "mine.xlsx") == "Item"


@pytest.mark.parametrize(("name", "status"), [("typo.png", 1), ("blank.png", 3), ("empty", 1)])
def test_a_run_that_read_nothing_writes_nothing(name, status, tmp_path):
    saved(blank(), tmp_path / "blank.png")
    (tmp_path / "empty").mkdir()
    save_whole(content_with("1"), tmp_path / "good.xlsx", force=False)
    done = run_lenet("table", name, "-o", "good.xlsx", cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n"), first_cell(tmp_path / "good.xlsx")) == (status, 1, 1)


def test_a_partial_workbook_replaces_nothing(tmp_path):
    names = [save_partial(content_with(label), tmp_path / "a.xlsx").name for label in "123"]
    assert names == ["a.xlsx", "a-partial.xlsx", "a-partial-2.xlsx"]
    assert [first_cell(tmp_path / name) for name in names] == [1, 2, 3]


def test_ctrl_c_saves_the_pages_that_are_done_and_says_how_to_go_on(tmp_path):
    (tmp_path / "a b.pdf").write_bytes(bound([table_page()] * 2))
    save_whole(content_with("1"), tmp_path / "out.xlsx", force=False)
    os.mkfifo(tmp_path / "c.png")
    command = LENET, "table", "a b.pdf", "c.png", "-o", "out.xlsx", "--no-words", "--threads", "1"
    run = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c)
    with (tmp_path / "c.png").open("wb"):  # This returns once the run waits for its third page.
        run.send_signal(signal.SIGINT)
        counts, place, advice = (line.removeprefix("lenet: ") for line in run.communicate()[1].splitlines())
    assert (run.returncode, first_cell(tmp_path / "out.xlsx")) == (130, 1)
    assert (counts.split(",")[0], place) == (
        "out-partial.xlsx: 16 accepted",
        "stopped after page 2 of a b.pdf",
    )
    book = openpyxl.load_workbook(tmp_path / "out-partial.xlsx")
    assert book.sheetnames == ["1 a b p1", "2 a b p2", "summary", "stopped"]
    assert list(book["stopped"].values) == [(place,), (advice,)]

    (tmp_path / "c.png").unlink()
    saved(table_page(), tmp_path / "c.png")
    assert run_lenet(*shlex.split(advice.partition(": lenet ")[2]), cwd=tmp_path).returncode == 0
    assert openpyxl.load_workbook(tmp_path / "out-rest.xlsx").sheetnames == ["1 c p1", "summary"]


@pytest.mark.parametrize(
    ("after", "status", "message"), [("a.png:1", 0, "no page is left"), ("b.png:1", 2, "--after takes")]
)
def test_going_on_from_the_end_or_from_nowhere_is_told(after, status, message, tmp_path):
    done = run_lenet("table", saved(blank(), tmp_path / "a.png").name, "--after", after, cwd=tmp_path)
    assert (done.returncode, done.stdout, message in done.stderr) == (status, "", True)


def test_ctrl_c_never_cuts_a_page_short():
    before, taken = signal.signal(signal.SIGINT, signal.default_int_handler), []
    with CtrlC() as ctrl_c:
        for page in ctrl_c.until_pressed(["ab", "cd"]):
            for item in page:
                signal.raise_signal(signal.SIGINT)
                taken.append(item)
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert (taken, ctrl_c.has_stopped_the_run) == (["a", "b"], True)


def test_kill_stops_a_run_as_ctrl_c_does():
    caught_outside = []
    before = signal.signal(signal.SIGTERM, lambda *_: caught_outside.append(True))
    with CtrlC() as ctrl_c:
        taken = [signal.raise_signal(signal.SIGTERM) or page for page in ctrl_c.until_pressed("ab")]
    signal.signal(signal.SIGTERM, before)
    assert (taken, ctrl_c.has_stopped_the_run, caught_outside) == (["a"], True, [])


def test_a_run_goes_on_amid_a_file():
    pdf = bound([blank()] * 4)
    assert [taken.page for taken in pages_of(RestOf(pdf, 1), (0, 1, 3))] == [1, 3]
    assert list(pages_of(RestOf(blank(), 1))) == []


@pytest.mark.filterwarnings("error")
def test_any_file_name_fits_a_sheets_title_and_header():
    sheet = openpyxl.load_workbook(BytesIO(content_with("1", source="R&G costs.pdf"))).active
    assert sheet.oddHeader.left.text == "R&&G costs.pdf, page 1"
    title = openpyxl.load_workbook(BytesIO(content_with("1", source="a" + "𠮷" * 40 + ".pdf"))).active.title
    assert title == "1 a" + "𠮷" * 12 + " p1"
    openpyxl.load_workbook(BytesIO(content_with("1", source="\uffff.pdf"))).save(BytesIO())


def test_columns_fit_their_numbers():
    labels = "7", "123456789012.00", "1.000000000000"
    columns = openpyxl.load_workbook(BytesIO(content_with(*labels))).active.column_dimensions
    assert all(0 < columns[at].width - len(label) < 6 for at, label in zip("ABC", labels, strict=True))


def test_an_exponent_is_a_number_unless_it_would_overflow():
    cells = openpyxl.load_workbook(BytesIO(content_with("-1.79e+02", "1e+999"))).active[1]
    assert [(cell.value, cell.number_format) for cell in cells] == [(-179, "0.00E+00"), ("1e+999", "@")]
