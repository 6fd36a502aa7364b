"""`lenet table`."""

import pickle

import cv2
import numpy as np
import openpyxl
import pytest
from helpers import blank, json_lines, run_lenet, saved, typed
from paper import CELL, CORNER, ROWS, bound, photographed, table_page, write
from PIL import Image, ImageDraw, ImageOps

import lenet
from lenet.documents.tables import layout
from lenet.documents.tables.reader import TableReader

EXPECTED = [["text"] * 3, *([cell or "blank" for cell in row] for row in ROWS[1:])]
NUMBERS = [["472", "58", "7"], ["3058", "263", "41"], ["96", "75", "5"], ["814", "20", "337"]]


def grid_of(cells):
    rows = sorted({cell.row for cell in cells})
    return [[cell.label or cell.reject for cell in cells if cell.row == row] for row in rows]


def with_broken_rules(page):
    pixels = np.array(page)
    for start in range(0, 900, 70):
        pixels[:, start : start + 6][pixels[:, start : start + 6] == 60] = 240
    return Image.fromarray(np.where(pixels == 60, 215, pixels).astype(np.uint8))


TILTED = table_page().rotate(14, Image.Resampling.BICUBIC, True, fillcolor=240)
DOUBTED_ZEROS = pytest.mark.xfail(strict=True, reason="its blurred 007 may be letters, and is rejected")


@pytest.mark.parametrize(
    "page",
    [
        table_page(),
        photographed(table_page()),
        pytest.param(TILTED, marks=DOUBTED_ZEROS),
        table_page().rotate(90, expand=True),
        table_page().rotate(180),
        with_broken_rules(table_page()),
        table_page(level=False),
        table_page(upright=False),
        table_page(level=False, upright=False),
    ],
    ids=[
        "scan",
        "photo",
        "tilted",
        "sideways",
        "upside down",
        "faint",
        "columns ruled",
        "rows ruled",
        "unruled",
    ],
)
def test_every_cell_gets_its_row_and_column(page):
    assert grid_of(lenet.read_table(page)) == EXPECTED


def test_a_tilted_table_has_each_number_in_its_cell():
    found = {
        (cell.row, cell.column): cell.best for cell in lenet.read_table(TILTED) if cell.row and cell.best
    }
    rows = enumerate(ROWS[1:], 1)
    assert found == {(row, column): text for row, texts in rows for column, text in enumerate(texts) if text}


def test_boxes_are_in_the_original():
    cell = next(cell for cell in lenet.read_table(table_page().resize((2700, 2100))) if cell.label == "3058")
    middle = np.reshape(cell.box, (2, 2)).mean(0) / 3
    np.testing.assert_allclose(middle, np.add(CORNER, np.multiply(CELL, (0.5, 2.5))), atol=8)


@pytest.mark.parametrize("place", [(530, 360), (450, 392)], ids=["a wall", "the floor"])
def test_writing_that_crosses_a_rule_goes_whole_to_its_cell(place):
    write(page := table_page([*ROWS[:2], ["3058", "", ""], ["96", "", "5"]]), place, "6384")
    cells = {(cell.row, cell.column): cell.best or cell.reject for cell in lenet.read_table(page)}
    assert (cells[2, 1], cells[2, 2], cells[3, 1]) == ("6384", "blank", "blank")


def test_a_number_that_spills_towards_its_neighbour_is_never_cut():
    for x in range(505, 545, 5):
        write(
            page := table_page([["472", "58", "7"], ["3058", "", "41"], ["96", "75", "5"]]), (x, 280), "63842"
        )
        cells = {(cell.row, cell.column): cell.label for cell in lenet.read_table(page, words=False)}
        assert (cells[1, 1] or "63842", cells[1, 2] or "41") == ("63842", "41")


def test_totals_under_the_last_rule_and_an_open_last_column_belong_to_the_table():
    page = table_page([row[:2] for row in NUMBERS[:3]])
    for row, column in np.ndindex(4, 3):
        if row == 3 or column == 2:
            write(
                page,
                np.add(CORNER, np.multiply(CELL, (column + 0.5 - 0.2 * (column == 2), row + 0.5))),
                NUMBERS[row][column],
            )
    assert grid_of(lenet.read_table(page)) == NUMBERS


def test_a_number_under_the_table_is_outside_it(tmp_path):
    write(page := table_page(NUMBERS), (670, 520), "3527")
    done = run_lenet("table", saved(page, tmp_path / "a.png"), "--json")
    last = json_lines(done)[-1]
    assert (done.returncode, *map(last.get, ("reject", "best", "table", "row", "column"))) == (
        3,
        "outside",
        "3527",
        0,
        None,
        None,
    )
    assert list(lenet.Cell.rows(lenet.read_table(page)))[-1] == ["?", "", ""]


def test_a_merged_cells_number_goes_into_its_first_cell():
    page = table_page([NUMBERS[0], ["", "", "41"], *NUMBERS[2:]])
    page.paste(240, (335, 244, 345, 317))
    write(page, (340, 280), "7350")
    assert grid_of(lenet.read_table(page))[1] == ["7350", "blank", "41"]


def test_light_print_on_dark_rows_and_faint_pencil_are_read():
    page = table_page(NUMBERS)
    page.paste(ImageOps.invert(page.crop((120, 240, 780, 320))), (120, 240))
    page.paste(page.crop((345, 325, 555, 395)).point(lambda level: 208 + level * 32 / 240), (345, 325))
    assert grid_of(lenet.read_table(page)) == NUMBERS


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["0.882", "9.104", "9499", "9.445", "9.179"], ["0.882", "9.104", "ambiguous", "9.445", "9.179"]),
        (["3,806", "4,512,184", "95,695", "340"], ["3806", "4512184", "95695", "340"]),
        (["3,806", "4,5", "5,695", "3,40"], ["3.806", "4.5", "5.695", "3.40"]),
        (["3.806", "4,5", "3,40"], ["3806", "4.5", "3.40"]),
        (["3,806", "5,695", "2,431"], ["ambiguous"] * 3),
        (["77.39 CR", "5.2 M", "15 Dec"], ["with-text"] * 3),
        (["42", "<0.05", "12.80-"], ["42", "no-match", "no-match"]),
        (["7/8", "<0.05", "12.80-"], ["no-match"] * 3),
    ],
    ids=[
        "lost point",
        "thousands",
        "decimal commas",
        "thousands points",
        "either",
        "words",
        "signs",
        "slash",
    ],
)
def test_a_number_is_judged_with_its_column(column, expected):
    cells = lenet.read_table(table_page([["42", each] for each in column]), words=False)
    assert [row[1] for row in grid_of(cells)] == expected


@pytest.mark.parametrize(
    "rows",
    [
        [
            ["Name", "Jan", "Feb", "Mar"],
            ["Anna", "472", "", "385"],
            ["Bert", "305", "", "648"],
            ["Carl", "963", "", "275"],
        ],
        [
            ["Name", "Mass", "Count"],
            ["Anna", "472", "385"],
            ["Bert", "305", "648"],
            *[["Carl", "", ""]] * 6,
            ["Dora", "824", "537"],
        ],
    ],
    ids=["an empty column", "empty rows"],
)
def test_a_sparse_unruled_table_keeps_its_shape(rows):
    page = Image.new("L", (900, 700), 240)
    for row, column in np.ndindex(len(rows), len(rows[0])):
        write(page, (120 + 180 * column, 100 + 44 * row), rows[row][column], 24)
    expected = [["text" if cell.isalpha() else cell or "blank" for cell in row] for row in rows]
    assert grid_of(lenet.read_table(page, words=False)) == expected


def test_a_sign_that_stands_apart_stays_with_its_number():
    page = table_page(NUMBERS)
    write(page, (365, 200), "$")
    write(page, (365, 280), "$")
    write(page, (365, 360), "-")
    found = grid_of(lenet.read_table(page, words=False))
    assert [row[1] for row in found[:2]] == ["58", "263"]
    assert found[2][1] in ("-75", "ambiguous")


def test_a_row_that_is_ruled_through_is_not_accepted():
    ImageDraw.Draw(page := table_page(NUMBERS)).line((110, 281, 790, 281), 20, 2)
    assert grid_of(lenet.read_table(page, words=False)) == [NUMBERS[0], ["not-a-character"] * 3, *NUMBERS[2:]]


def test_two_unruled_tables_amid_prose_keep_their_own_columns():
    page, prose = (
        Image.new("L", (1000, 800), 255),
        "the quick brown fox jumps over a lazy dog and runs off into the woods again",
    )
    for y in (40, 70, 330, 360, 700):
        write(page, (60, y), prose, 20, "lm")
    for row, column in np.ndindex(4, 3):
        write(page, (260 + 200 * column, 150 + 34 * row), NUMBERS[row][column], 20, "rm")
        write(page, (340 + 130 * row, 460 + 34 * column), NUMBERS[row][column], 20, "rm")
    cells = lenet.read_table(page, words=False)
    tables = [grid_of([cell for cell in cells if cell.table == number]) for number in (0, 1)]
    assert tables == [NUMBERS, np.transpose(NUMBERS).tolist()]


def test_tables_count_in_reading_order_and_a_cut_one_comes_last():
    page = Image.new("L", (900, 1300), 240)
    for number, top in enumerate((-200, 150, 600)):
        part = table_page([[f"{number + 2}{digit}" for digit in "345"]] * 3).crop((0, 150, 900, 420))
        page.paste(part, (0, top + 150))
    firsts = {cell.table: cell.best for cell in lenet.read_table(page) if cell.column == 0}
    assert firsts == {0: "33", 1: "43", 2: "23"}


@pytest.mark.parametrize(
    "page",
    [blank(), typed("4096"), Image.new("L", (1, 1)), Image.new("L", (5000, 3))],
    ids=lambda page: str(page.size),
)
def test_a_page_without_a_table_gives_one_item(page):
    (item,) = lenet.read_table(page)
    assert (item.reject, item.table, item.row, item.column) == ("no-table", None, None, None)


def test_prose_is_no_table():
    page = Image.new("L", (900, 700), 240)
    write(page, (60, 60), "\n".join(["the quick brown fox jumps over a dog"] * 8), 36, "la")
    assert [item.reject for item in lenet.read_table(page)] == ["no-table"]


def test_too_many_cells_are_refused(monkeypatch):
    monkeypatch.setattr(layout, "MAX_CELLS", 11)
    with pytest.raises(lenet.ImageError, match="limit of 11 cells"):
        lenet.read_table(table_page())


def test_each_output_shows_the_grid(tmp_path):
    (path := tmp_path / "=cmd[1].pdf").write_bytes(bound([table_page()] * 2))
    grid = "Item,Mass,Count\n472,12.50,007\n3058,,-34\n96,0.75,5\n"
    done = run_lenet("table", path, "--csv", "--show", tmp_path / "shown.png")
    assert (done.returncode, done.stdout) == (0, f"{grid}\n{grid}")
    assert Image.open(tmp_path / "shown.png").height > 1000
    assert "| 3058 |       |   -34 |" in run_lenet("table", path, "--pages", "2").stdout

    assert run_lenet("table", path, "-o", tmp_path / "out.xlsx").returncode == 0
    first, _, _ = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert list(first.values)[1:3] == [(472, 12.5, "007"), (3058, None, -34)]
    assert first["B2"].number_format == "0.00"


def test_a_scribbled_cell_needs_a_person(tmp_path):
    ImageDraw.Draw(page := table_page()).line((170, 290, 290, 270), 20, 4)
    done = run_lenet("table", saved(page, tmp_path / "a.png"), "--json")
    assert (done.returncode, json_lines(done)[3]["label"]) == (3, None)


@pytest.mark.parametrize("flags", [["-o", "a.csv"], ["-o", "a.xlsx", "--csv"]])
def test_an_unclear_output_is_wrong_usage(flags, tmp_path):
    assert run_lenet("table", "a.png", *flags, cwd=tmp_path).returncode == 2


def test_a_table_reader_is_picklable():
    assert grid_of(pickle.loads(pickle.dumps(TableReader())).read(table_page())) == EXPECTED


def test_a_page_that_gave_nothing_shows_with_its_reason(tmp_path):
    (tmp_path / "a.pdf").write_bytes(bound([blank(), table_page()]))
    lines = run_lenet("table", "a.pdf", "=lost.png", "--csv", cwd=tmp_path).stdout.splitlines()
    assert lines[:3] == ['"a.pdf, page 1: no-table"', "", "Item,Mass,Count"]
    assert lines[-1] == '"\'=lost.png, page 1: no such file or directory"'
    run_lenet("table", "a.pdf", "=lost.png", "-o", "out.xlsx", cwd=tmp_path)
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert book.sheetnames == ["1 a p2", "summary", "not read"]
    assert list(book["not read"].values)[1:] == [
        ("a.pdf", 1, "no-table"),
        ("=lost.png", 1, "no such file or directory"),
    ]


def test_no_picture_shows_only_unreadable_files(tmp_path):
    (item,) = TableReader().show([tmp_path / "typo.png"], tmp_path / "shown.png")
    assert (item.error, list(tmp_path.iterdir())) == ("no such file or directory", [])


@pytest.mark.parametrize("width", [12_000, 20_000, 32_768])
def test_a_table_at_the_far_end_of_a_wide_picture_is_read(width):
    page = Image.new("L", (width, 122), 240)
    page.paste(
        table_page([["472", "3058", "96"]] * 2).crop((110, 150, 790, 330)).reduce(2), (width - 400, 15)
    )
    assert [cell.best for cell in lenet.read_table(page)] == ["472", "3058", "96"] * 2


@pytest.mark.parametrize("size", [(32_766, 100), (32_767, 100), (100, 32_768)], ids=str)
def test_no_side_is_too_long_for_opencv(size):
    assert [cell.reject for cell in lenet.read_table(Image.new("L", size, 240))] == ["no-table"]


def test_a_limit_on_threads_holds_for_opencv():
    before = cv2.getNumThreads()
    cv2.setNumThreads(4)
    try:
        lenet.read_table(blank())
        assert cv2.getNumThreads() == 4
        pickle.loads(pickle.dumps(TableReader(threads=1))).read(blank())
        assert cv2.getNumThreads() == 1
    finally:
        cv2.setNumThreads(before)
