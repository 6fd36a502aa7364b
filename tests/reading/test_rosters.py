"""Rosters as people and spreadsheets save them."""

from datetime import date

import openpyxl
import pytest

import lenet
from lenet.reading.expected import grammar_for

LABELS = tuple("0123456789.,-")
NAMES = {"0042": "Zoë Müller", "1234": "Bo", "7": ""}
CLEAN = "id,name\n0042,Zoë Müller\n1234,Bo\n"
SAVED = {
    "clean": CLEAN,
    "a title, semicolons": "\ufeffsep=;\r\nClass 4\r\n\r\nid;name;;\r\n0042;Zoë Müller;;\r\n1234;Bo;;\r\n;;;",
    "zeros dropped": "id\tname\n42\tZoë Müller\n1234\tBo",
    "kept as text, and joined": 'id,name\n="0042", Zoë Müller\n"1234.0",Bo\nid,name\n\'0042,Zoë Müller\n',
    "Windows-1252": CLEAN.encode("cp1252"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "big-endian UTF-16": f"\ufeff{CLEAN}".encode("utf-16-be"),
    "UTF-16 without its mark": CLEAN.encode("utf-16-le"),
    "two of Excel's files joined": '\ufeffid,name\n0042,Zoë Müller\n\ufeff"id","name"\n1234,Bo\n\x1a',
    "numbers pasted with direction marks": "id,name\n\u202d0042\u202c,Zoë Müller\n\u200e1234,Bo\n",
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "names first": "name,id\nZoë Müller,0042\nBo,1234\n",
    "names first, and one has no number": "2024\nname;id\nCy;\nZoë Müller;0042\nBo;1234\n",
    "line breaks in cells": 'id,name\n0042,"Zoë\n\n\n\nMüller"\n1234,"\n\nBo\n"\n',
    "a thousands comma": 'id,name\n0042,Zoë Müller\n"1,234",Bo\n',
    "a thousands point and decimals": "id;name\n42,00;Zoë Müller\n1.234,00;Bo\n",
}


def roster_in(content, folder, **keys):
    (folder / "roster.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return grammar_for({"one_of": folder / "roster.csv", **keys}, LABELS).facts.roster


def workbook_with(folder, *sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(folder / "a.xlsx")
    return (folder / "a.xlsx").read_bytes()


def names_in(roster):
    return {number: roster.entry_for(number)["name"] for number in NAMES}


@pytest.mark.parametrize("way", SAVED)
def test_a_roster_as_people_save_it(way, tmp_path):
    assert names_in(roster_in(SAVED[way], tmp_path)) == NAMES


def test_a_workbook_gives_its_sheet_of_numbers(tmp_path):
    rows = [["Class 4b"], [], ["id", "name"], [42, "Zoë\nMüller"], [1234.0, "Bo"]]
    assert names_in(roster_in(workbook_with(tmp_path, [["Read me"]], rows), tmp_path)) == NAMES


def test_a_sheet_gives_no_column_for_its_margin_and_no_time_for_a_date(tmp_path):
    rows = [[None, "id", "born"], [None, 42, date(2001, 2, 3)]]
    assert roster_in(workbook_with(tmp_path, rows), tmp_path).entry_for("42") == {"born": "2001-02-03"}


@pytest.mark.parametrize("name", ["€5", "Şükrü", "Иван", "José", "O\N{RIGHT SINGLE QUOTATION MARK}Neil"])
def test_a_short_list_in_utf_8_is_taken_for_no_other_encoding(name, tmp_path):
    assert roster_in(f"id,name\r\n1,{name}\r\n", tmp_path).entry_for("1") == {"name": name}


@pytest.mark.parametrize(
    ("sheets", "cause"),
    [([[[1]], [[2]]], "'Sheet' and 'Sheet1' could each be meant"), ([[[4111111111111111]]], "has shortened")],
)
def test_an_unclear_workbook_names_its_cause(sheets, cause, tmp_path):
    with pytest.raises(lenet.UsageError, match=cause):
        roster_in(workbook_with(tmp_path, *sheets), tmp_path)


@pytest.mark.parametrize(
    ("text", "keys", "entries"),
    [
        ("id,name\n12345,Ada\n234567,Bo\n", {"pattern": r"\d{6}"}, {"012345", "234567"}),
        ("00123\n456\n", {}, {"00123", "456", "00456"}),
        ("Wert\n12,5\n13,5\n", {"grammar": "decimal"}, {"12.5", "13.5"}),
        ("1,250;Ada\n", {"grammar": "decimal"}, {"1.250"}),
        ("1.125\n2.5\n", {"decimal_mark": "comma"}, {"1.125", "2.5"}),
        ("12.5\n13\n", {"decimals": 2}, {"12.50", "13.00"}),
        ("2024,\nid,name\n12,Ada\n,Bo\n", {}, {"12"}),
        ("Class; autumn\nid,age\n12,7\n13,8\n", {}, {"12", "13"}),
        ("e-mail,ID number,mark\nz1@x.org,55,7\nb2@x.org,56,8\n", {}, {"55", "56"}),
        ("12,7\n13,8\n", {}, {"12", "13"}),
        ("name,age,Student ID\nAda,7,55\nBo,8,56\n", {}, {"55", "56"}),
        ('"1,000",Ada\n', {}, {"1000"}),
        ('"1,000",Ada\n', {"grammar": "amount"}, {"1000"}),
        ("1.000;Ada\n", {}, {"1000"}),
        ("id\n1,000\n1001\n", {}, {"1000", "1001"}),
    ],
)
def test_a_roster_lists_what_its_maker_meant(text, keys, entries, tmp_path):
    assert set(roster_in(text, tmp_path, **keys).entries) == entries


@pytest.mark.parametrize(
    ("text", "keys", "cause"),
    [
        ("id,name\n1,Ada\n1,Bo", {}, "line 3: 1 is listed twice"),
        ("id\n1.23457E+11", {}, "line 2: a spreadsheet has shortened"),
        ("name,town\nAda,Ely", {}, "lists no number"),
        ("code,age\nA1,7\nA2,8", {}, "lists no number"),
        ("code,room id\nA1,7\nA2,8", {}, "lists no number"),
        ("name,age,mark\nAda,7,1", {}, "columns 2 and 3 could each hold the numbers"),
        (",id,name\n0,55,Ada\n1,56,Bo", {}, "only counts the rows"),
        ("id,name\n12O4,Ada\n1205,Bo\n", {}, "line 2"),
        ('id,name\n1,Ada\n2,"Bo\n3,Cy\n4,Di\n', {}, "line 3: a quotation mark is left open"),
        ('id;name\n1;"Ada\n2;Bo\n3;"Cy"\n', {}, "line 2: a quotation mark is left open"),
        ("1,000\n2,000\n", {}, "line 1: 1,000 may be one number or two cells"),
        ('"1,000",Ada\n', {"grammar": "decimal"}, r"1,000 may be 1000 or 1\.000"),
        ("1.000;Ada\n", {"decimals": 2}, r"1\.000 may be 1000\S* or 1\.00"),
        ("1,Иван Петров".encode("cp1251"), {}, "save it as UTF-8"),
    ],
)
def test_an_unclear_roster_names_its_cause(text, keys, cause, tmp_path):
    with pytest.raises(lenet.UsageError, match=cause):
        roster_in(text, tmp_path, **keys)
