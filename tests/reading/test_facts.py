"""Known facts and sums weigh a line's readings, and never filter them."""

import math
import pickle

import numpy as np
import pytest
from helpers import example, json_lines, run_lenet, saved, typed

import lenet
from lenet.documents.sums import parse_sum, with_sums
from lenet.models.record import GAP, RUBBISH
from lenet.reading.decoding.interpreting import interpret
from lenet.reading.decoding.lattice import Lattice
from lenet.reading.decoding.weighing import with_facts
from lenet.reading.expected import grammar_for

LABELS = tuple("0123456789.,-")
CLASSES = (*LABELS, GAP, RUBBISH)


def read(*characters, **expected):
    """Each is a character, or the chance of each of several. `_` is the gap and `?` is rubbish."""
    scores = np.full((2 * len(characters), len(CLASSES)), -40.0)
    scores[1::2, CLASSES.index(GAP)] = 0
    for at, chances in enumerate(characters):
        for name, chance in ({chances: 1} if isinstance(chances, str) else chances).items():
            scores[2 * at, CLASSES.index({"_": GAP, "?": RUBBISH}.get(name, name))] = math.log(chance)
    nodes, grammar = np.arange(len(scores))[:, None] + (0, 1), grammar_for(expected, LABELS)
    return with_facts(interpret(Lattice(nodes, nodes, scores, True), CLASSES, grammar), grammar.facts)


def verdict(found):
    return found.answer, found.reject(2.4)


@pytest.mark.parametrize(
    ("characters", "facts", "answer"),
    [
        (["1", {"6": 0.6, "0": 0.4}], {"range": (0, 10)}, "10"),
        ([{"-": 0.5, "_": 0.5}, "4"], {"range": (-9, -1)}, "-4"),
        (["2", "3", {",": 0.4, "_": 0.6}, "5"], {"decimals": 1}, "23.5"),
        ([*"1,250"], {"decimals": 3}, "1.250"),
        ([*"2,5"], {"decimals": 1, "pattern": r"\d,\d"}, "2.5"),
        (["0", {"7": 0.5, "1": 0.5}, "3"], {"one_of": ["073", 555]}, "073"),
        (["1", {"3": 0.55, "8": 0.45}], {"check_digit": "luhn"}, "18"),
    ],
    ids=str,
)
def test_a_fact_settles_a_doubtful_reading(characters, facts, answer):
    assert verdict(read(*characters, **facts)) == (answer, None)


@pytest.mark.parametrize(
    ("characters", "facts", "answer", "note"),
    [
        (["1", {"1": 0.99, "_": 0.01}], {"range": (0, 10)}, "11", "not from 0 to 10"),
        (["4", {"7": 0.98, "1": 0.02}], {"one_of": [41]}, "47", "not on the list"),
        ([*"12"], {"decimals": 1}, "12", "1 decimal"),
        ([*"13"], {"check_digit": "luhn"}, "13", "luhn"),
    ],
    ids=str,
)
def test_what_is_clearly_written_and_breaks_a_fact_stays_as_written(characters, facts, answer, note):
    found = read(*characters, **facts)
    assert (*verdict(found), found.reject(None), note in found.note) == (answer, "no-match", "no-match", True)


def test_a_hint_of_a_point_makes_the_guess_but_gets_nothing_accepted():
    assert verdict(read("2", "3", {".": 0.01, "_": 0.99}, "5", decimals=1)) == ("23.5", "ambiguous")


def test_no_fact_makes_a_digit_of_what_may_be_a_letter():
    assert read({"4": 0.6, "?": 0.4}, range=(0, 10)).confidence(1) == pytest.approx(0.6)


def summed(text, **read_fields):
    facts = dict.fromkeys(read_fields, grammar_for({}, LABELS).facts)
    weighed = with_sums(read_fields, facts, [parse_sum(each, read_fields) for each in text.split(";")])
    return [found and verdict(found) for found in weighed.values()]


def test_a_sum_that_holds_settles_its_doubtful_cells():
    a, b = read({"7": 0.55, "1": 0.45}), read({"3": 0.7, "8": 0.3})
    assert summed("t = a + b - c", a=a, b=b, c=None, t=read("4")) == [
        ("1", None),
        ("3", None),
        None,
        ("4", None),
    ]


def test_two_ways_to_hold_settle_nothing():
    either = read({"1": 0.5, "7": 0.5})
    assert [reject for _, reject in summed("a + b = t", a=either, b=either, t=read("8"))] == [
        "ambiguous"
    ] * 2 + [None]


def test_sums_that_share_a_cell_help_each_other():
    either = read({"1": 0.5, "7": 0.5})
    found = summed("t = a + b;u = a", a=either, b=either, t=read("8"), u=read("7"))
    assert found[:2] == [("7", None), ("1", None)]


def test_a_miscounted_total_is_told_and_its_parts_stay_as_written():
    a = read({"7": 0.995, "6": 0.005})
    assert summed("t = a + b", a=a, b=read("2"), t=read("8")) == [
        ("7", "ambiguous"),
        ("2", None),
        ("8", "sum-differs"),
    ]
    assert summed("t = a + b", a=read("7"), b=read("?"), t=read("8"))[-1] == ("8", None)


def test_a_total_is_not_accepted_on_a_part_that_it_had_to_change():
    assert summed("t = a + b", a=read({"3": 0.97, "8": 0.03}), b=read("2"), t=read(*"10"))[-1] == (
        "10",
        "ambiguous",
    )


def test_a_name_in_a_sum_may_hold_any_sign():
    assert parse_sum("=t = q-1 - q", ["q", "q-1", "=t"]).terms == ((1, "q-1"), (-1, "q"), (-1, "=t"))


@pytest.mark.parametrize(
    "text", ["t = a + c", "t = a * 2", "t = __import__('os')", "t", "t = a + a", "t = a = b", ""]
)
def test_a_bad_sum_is_refused(text):
    with pytest.raises(lenet.UsageError, match=r"^sums: "):
        parse_sum(text, "tab")


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        ({"range": (5, 1)}, "range: it is empty"),
        ({"range": (0, "nan")}, "range: give two numbers"),
        ({"range": (0, 1, 2)}, "range: give two numbers"),
        ({"decimals": -1}, "decimals: give a whole number"),
        ({"decimals": 1, "grammar": "digits"}, "decimals: this grammar has no"),
        ({"check_digit": "util"}, "check_digit: python-stdnum has no check"),
        ({"one_of": "lost.csv"}, "one_of: cannot read lost.csv"),
        ({"one_of": []}, "one_of: it lists no number"),
        ({"one_of": ["A7"]}, "one_of: 'A7' is no number"),
    ],
    ids=str,
)
def test_a_bad_fact_is_refused_with_its_key(facts, cause):
    with pytest.raises(lenet.UsageError, match=cause):
        grammar_for(facts, LABELS)


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n0042,Ada\n1234,Bo\n",
        "\ufeffsep=;\r\nClass 4b\r\n\r\nid;name;;\r\n0042;Ada;;\r\n1234;Bo;;\r\n;;;\r\n",
        "id\tname\n42\tAda\n1234\tBo",
        'id,name\n="0042", Ada\n"1234.0",Bo\nid,name\n\'0042,Ada\n',
    ],
    ids=["clean", "a title and semicolons", "zeros dropped", "kept as text, and joined"],
)
def test_a_roster_as_people_save_it(text, tmp_path):
    (tmp_path / "roster.csv").write_bytes(text.encode())
    roster = grammar_for({"one_of": tmp_path / "roster.csv"}, LABELS).facts.roster
    assert [roster.entry_for(each) for each in ("0042", "1234", "7")] == [
        {"name": each} for each in ("Ada", "Bo", "")
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,name\n1,Ada\n1,Bo", "line 3: 1 is listed twice"),
        ("id\n1.23457E+11", "line 2: a spreadsheet has shortened"),
        ("name,id\nAda,1", "no number in its first column"),
        (",id,name\n0,55,Ada\n1,56,Bo", "only counts the rows"),
    ],
)
def test_an_unclear_roster_names_its_cause(text, cause, tmp_path):
    (tmp_path / "roster.csv").write_text(text)
    with pytest.raises(lenet.UsageError, match=cause):
        grammar_for({"one_of": tmp_path / "roster.csv"}, LABELS)


def test_the_flags_and_a_rosters_other_columns(tmp_path):
    (tmp_path / "roster.csv").write_text("id,label\n-472,=Ada\n")
    files = [saved(typed(text), tmp_path / f"{text[1:]}.png") for text in ("-472", "-473")]
    flags = "--range", "-500", "0", "--one-of", tmp_path / "roster.csv"
    first, second = json_lines(run_lenet("read", *files, *flags, "--json"))
    assert (first["label"], first["entry"]) == ("-472", {"label": "=Ada"})
    assert (second["best"], second["reject"], second["entry"]) == ("-473", "no-match", {"label": ""})
    header, row, _ = run_lenet("read", *files, *flags, "--csv").stdout.splitlines()
    assert (header[-12:], row[-8:]) == (",page,label_", ",1,'=Ada")


def test_a_reader_with_facts_is_picklable():
    reader = pickle.loads(pickle.dumps(lenet.Reader(check_digit="luhn", one_of=[18, 19])))
    assert [reader.read(typed(text))[0].label for text in ("18", "19")] == ["18", None]


def test_the_meter_example_passes_over_a_reading_that_cannot_be(tmp_path):
    for number, text in enumerate(("472.5", "912.6", "474.3")):
        saved(typed(text), tmp_path / f"{number}.png")
    assert example("read_meter.py", tmp_path, "472.0", "1").split() == [
        b"0.png,472.5",
        b"1.png,",
        b"2.png,474.3",
    ]


@pytest.mark.parametrize(
    ("text", "keys", "entries"),
    [
        ("id,name\n12345,Ada\n234567,Bo\n", {"pattern": r"\d{6}"}, {"012345", "234567"}),
        ("00123\n456\n", {}, {"00123", "456", "00456"}),
        ("Wert\n12,5\n13,5\n", {"grammar": "decimal"}, {"12.5", "13.5"}),
        ("12.5\n13\n", {"decimals": 2}, {"12.50", "13.00"}),
        ("2024,\nid,name\n12,Ada\n,Bo\n", {}, {"12"}),
        ("Class; autumn\nid,age\n12,7\n13,8\n", {}, {"12", "13"}),
    ],
)
def test_a_roster_lists_what_its_maker_meant(text, keys, entries, tmp_path):
    (tmp_path / "a.csv").write_text(text)
    assert set(grammar_for({"one_of": tmp_path / "a.csv", **keys}, LABELS).facts.roster.entries) == entries


def test_a_rosters_mistyped_first_number_is_no_header(tmp_path):
    (tmp_path / "a.csv").write_text("id,name\n12O4,Ada\n1205,Bo\n")
    with pytest.raises(lenet.UsageError, match="line 2"):
        grammar_for({"one_of": tmp_path / "a.csv"}, LABELS)
