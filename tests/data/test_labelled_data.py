"""Users' tables and folders."""

import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
from helpers import handwritten, run_lenet, saved

import lenet
from lenet.data.labelled import open_data, open_numbers

EXPECTED = [("a.png", "7"), ("b, c.png", "0")]
TABLES = {
    "plain": 'path,label\nscans/a.png,7\n"scans/b, c.png",0\n',
    "no header": 'scans/a.png,7\n"scans/b, c.png",0',
    "semicolons": "Datei;Ziffer\nscans/a.png;7,0\nscans/b, c.png;0,0\n",
    "tabs, label first": "7\tscans/a.png\n0\tscans/b, c.png\n",
    "Windows": '\ufeffPATH,LABEL\r\nscans\\a.png,7.0\r\n".\\scans\\b, c.png",0.0\r\n',
    "title and gaps": "Scans, March;;\n;;\nFile;Label;\n\nscans/a.png;7;\n;;\nscans/b, c.png;0;\n\n",
    "title, no header": "Scans; March\nscans/a.png;7\nscans/b, c.png;0\n",
    "Excel's hint": "sep=;\nscans/a.png ; 07\nscans/b, c.png ; 0\n",
    "pandas": ',file,wert\n0,scans/a.png,7\n1,"scans/b, c.png",0\n',
    "more columns": 'id,Label,image,class\n1,7,scans/a.png,B\n2,0,"scans/b, c.png",\n',
    "absolute": "{folder}/scans/a.png\t7\n{folder}/scans/b, c.png\t0\n",
    "joined": "path;label\nscans/a.png;7\npath;label\nscans/b, c.png;0\nscans/a.png;7\n",
}
AMBIGUOUS = {
    "scans/a.png,7,3\n": "line 1: columns 2 and 3 could each be the label",
    "path,label\nscans/a.png,7\n\nscans/d.png,\n": "line 4: the label is empty",
    "file,x,y,answer\nscans/a.png,0,4,7\n": "line 2: columns 2 and 3 could each be the label",
    "scans/a.png,7\n,3\n": "line 2: the path is empty",
    "path,label\nscans/a.png,7\nscans/a.png,1\n": "line 3: this file is labelled '1' here and '7' on line 2",
    "scans/d,7\nscans/a.png,7\n": "line 1: 'scans/d' has a label but is no image file",
    'scans/a.png,7\nscans/d.png,"1\nscans/e.png,2\n': "line 2: a quotation mark",
    "scans/a.png,\n": "line 1: the table has paths but no labels",
    "scans/a.png,7\nscans/\udcc8\udce2\udce0\udced.png,1\n": "save it as UTF-8",
    "scans/a.png 7\n": "lists no images",
    "": "lists no images",
}


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def examples_of(data):
    examples = open_data(data, "test", list("0123456789")).examples
    assert {Path(example.source).is_file() for example in examples} == {True}
    return [(Path(example.source).name, example.label) for example in examples]


def table_with(text, folder):
    touch(folder, "scans/a.png", "scans/b, c.png")
    (folder / "labels.csv").write_bytes(text.format(folder=folder).encode(errors="surrogateescape"))
    return folder / "labels.csv"


@pytest.mark.parametrize("form", TABLES)
def test_tables_as_people_save_them(form, tmp_path):
    assert examples_of(table_with(TABLES[form], tmp_path)) == EXPECTED


@pytest.mark.parametrize(("text", "cause"), AMBIGUOUS.items(), ids=AMBIGUOUS.values())
def test_an_ambiguous_table_gets_its_line_and_the_cause(text, cause, tmp_path):
    with pytest.raises(lenet.DataError, match=cause):
        examples_of(table_with(text, tmp_path))


def test_stray_files_and_grouping_folders_do_no_harm(tmp_path, caplog):
    touch(tmp_path, "train/7/a.png", "train/x/b.png", "held-out/0/monday/c.png", "cover.png")
    touch(tmp_path, ".DS_Store", "train/7/._a.png", "train/7/Thumbs.db", "__MACOSX/7/d.png", "notes/todo.txt")
    assert examples_of(tmp_path) == [("c.png", "0"), ("a.png", "7"), ("b.png", "x")]
    assert "left out 1 images" in caplog.text


def test_a_label_folder_within_another_is_ambiguous(tmp_path):
    touch(tmp_path, "1/7/a.png")
    with pytest.raises(lenet.DataError, match="both '1' and '7' could be the label"):
        examples_of(tmp_path)


def test_a_stray_image_does_not_make_its_group_a_new_label(tmp_path):
    touch(tmp_path, "train/A/a.png", "train/cover.png")
    with pytest.raises(lenet.DataError, match="both 'train' and 'A' could be the label"):
        examples_of(tmp_path)


def test_a_folder_that_lies_too_deep_is_named(tmp_path, caplog):
    touch(tmp_path, "a/b/c/7/a.png", "a/b/c/d/1/b.png")
    assert examples_of(tmp_path) == [("a.png", "7")]
    assert f"left out {tmp_path / 'a/b/c/d'}" in caplog.text


def test_a_flat_folder_points_to_its_table(tmp_path):
    touch(tmp_path, "a.png", "labels.csv")
    with pytest.raises(lenet.DataError, match=r"give .*labels\.csv"):
        examples_of(tmp_path)


@pytest.mark.parametrize("table", ["scans/out.csv", "elsewhere/out.csv", "out.csv"])
def test_the_commands_own_csv_is_a_label_table(table, tmp_path):
    for digit in range(3):
        saved(handwritten(digit), tmp_path / "scans" / f"{digit}.png")
    (tmp_path / "elsewhere").mkdir()
    printed = run_lenet("classify", "scans/", "--csv", cwd=tmp_path).stdout
    (tmp_path / table).write_text(printed.replace(",2,2,", ",7,2,"))
    result = json.loads(run_lenet("eval", "digits", "--data", table, "--json", cwd=tmp_path).stdout)
    assert (result["images"], result["wrong"]) == (3, 1)
    if table.startswith("scans"):
        assert lenet.evaluate("digits", tmp_path / table).images == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "cp1252"])
def test_a_table_in_each_encoding_of_windows(encoding, tmp_path):
    touch(tmp_path, "Zoë.png")
    (tmp_path / "labels.csv").write_bytes("path,label\r\nZoë.png,7\r\n".encode(encoding))
    assert examples_of(tmp_path / "labels.csv") == [("Zoë.png", "7")]


def test_a_workbooks_labels_are_as_it_shows_them(tmp_path):
    book = openpyxl.Workbook()
    for line, (value, shown) in enumerate([(7, "000"), (12.5, "0.00"), (0.1 + 0.2, "General")], 1):
        book.active.append([f"{line}.png", value])
        book.active.cell(line, 2).number_format = shown
    book.save(tmp_path / "labels.xlsx")
    assert [each.label for each in open_numbers(tmp_path / "labels.xlsx").examples] == ["007", "12.50", "0.3"]


def test_a_damaged_workbook_is_named_with_the_way_out(tmp_path):
    with zipfile.ZipFile(tmp_path / "labels.xlsx", "w") as workbook:
        workbook.writestr("xl/workbook.xml", "<workbook/>")
    with pytest.raises(lenet.DataError, match=r"damaged \.xlsx.*CSV UTF-8"):
        lenet.evaluate("digits", tmp_path / "labels.xlsx")
