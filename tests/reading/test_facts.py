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


@pytest.mark.parametrize(
    ("ends", "answer", "note"),
    [
        (("-inf", "1.125"), "2", "it is not 1.125 or less"),
        ((5, "inf"), "2", "it is not 5 or more"),
        (("-inf", "inf"), "12-34", "it is not a number"),
    ],
)
def test_a_note_leaves_out_the_open_end_of_a_range(ends, answer, note):
    assert grammar_for({"range": ends}, "0123456789").facts.broken_by(answer) == note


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


def test_a_sum_may_start_with_a_minus():
    assert parse_sum("t = -a + b", "tab").terms == ((-1, "a"), (1, "b"), (-1, "t"))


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


@pytest.mark.parametrize(("last", "is_valid"), [("1111", True), ("1112", False)])
def test_a_check_digit_passes_over_separators(last, is_valid):
    found = read(*f"4111-1111-1111-{last}", pattern=r"\d{4}(-\d{4}){3}", check_digit="luhn")
    assert found.reject(2.4) == (None if is_valid else "no-match")


def test_a_range_may_be_open_at_one_end():
    assert [verdict(read(digit, range=(5, math.inf))) for digit in "47"] == [("4", "no-match"), ("7", None)]


@pytest.mark.parametrize(
    ("last_digit", "expected"),
    [({"5": 0.7, "4": 0.3}, ("15", "sum-differs")), ({"5": 0.4, "4": 0.3, "?": 0.3}, ("14", "ambiguous"))],
)
def test_the_parts_never_get_a_total_accepted_as_another_number(last_digit, expected):
    assert summed("t = a + b", a=read("9"), b=read("5"), t=read("1", last_digit))[-1] == expected
