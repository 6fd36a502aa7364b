import itertools
import re

import pytest

import lenet
from lenet.reading.decoding.grammars import build_grammar
from lenet.reading.decoding.notation import UNSURE_BRACKETS, UNSURE_DASH, UNSURE_POINT, Notation
from lenet.reading.decoding.transducer import answer_to
from lenet.synthetic.lines.texts import LABELS


def grammar(name=None, pattern=None, ignore_marks=False):
    return build_grammar(name, pattern, ignore_marks, LABELS)


@pytest.mark.parametrize(
    ("name", "written", "answer"),
    [
        ("digits", "0071", "0071"),
        ("digits", "**250.-", "250"),
        ("digits", "12.50", None),
        ("digits", "1,250", None),
        ("digits", "-5", None),
        ("zip", "07733", "07733"),
        ("zip", "07733-1988", "07733-1988"),
        ("zip", "0773", None),
        ("zip", "077331", None),
        ("amount", "$1,234.50", "1234.50"),
        ("amount", "1.234,50€", "1234.50"),
        ("amount", "1'250.-", "1250"),
        ("amount", "12,34,567", "1234567"),
        ("amount", "***45,5***", "45.5"),
        ("amount", "25.000", "25000"),
        ("amount", "-300-", "300"),
        ("amount", "-300", None),
        ("amount", "-300,-", None),
        ("amount", "1.2345", None),
        ("amount", "12.80-", None),
        ("amount", "12,80€-", None),
        ("amount", "12.80-€", None),
        ("amount", "*12.80*-", None),
        ("amount", "1,280-", f"1280{UNSURE_DASH}"),
        ("digits", "57-", f"57{UNSURE_DASH}"),
        ("amount", "1280--", "1280"),
        ("amount", "12.80/-", "12.80"),
        ("amount", "1,673,72", None),
        ("amount", "1.673.7", None),
        ("amount", "1'673,72", "1673.72"),
        ("amount", "$", None),
        ("amount", "₹44,20,000/-", "4420000"),
        ("amount", "983/=", "983"),
        ("amount", "983/", None),
        ("decimal", "-12,50", "-12.50"),
        ("decimal", "+9.593", "+9.593"),
        ("decimal", "007", "007"),
        ("decimal", ".42", "0.42"),
        ("decimal", "0,125", "0.125"),
        ("decimal", "1,2500", "1.2500"),
        ("decimal", "1250,750", "1250.750"),
        ("decimal", "1,250", f"1{UNSURE_POINT}250"),
        ("decimal", "8,317.30", "8317.30"),
        ("decimal", "-11,591,846", "-11591846"),
        ("decimal", "1.234.567,8", "1234567.8"),
        ("decimal", "1.234.567", None),
        ("decimal", "8,31.30", None),
        ("decimal", "60%", "60"),
        ("decimal", "1.2.3", None),
        ("decimal", "12-", None),
        ("decimal", "12,34,567.5", "1234567.5"),
        ("decimal", "1'234.50", "1234.50"),
        ("decimal", "(436)", None),
        ("decimal", "1.79E+00", "1.79e+00"),
        ("decimal", "-1,790e-3", "-1.790e-3"),
        ("decimal", "5E-03", "5e-03"),
        ("decimal", "12E4", None),
        ("decimal", "1.5E", None),
    ],
)
def test_what_a_grammar_makes_of_a_text(name, written, answer):
    assert answer_to(written, grammar(name)) == answer


@pytest.mark.parametrize(
    ("name", "notation", "written", "answer"),
    [
        ("decimal", ("point", None), "28,408", "28408"),
        ("decimal", ("point", None), "68.351", "68.351"),
        ("decimal", ("point", None), "12,5", "12.5"),
        ("decimal", ("point", None), "3.677.472", None),
        ("decimal", ("comma", None), "€4.380", "4380"),
        ("decimal", ("comma", None), "1,759", "1.759"),
        ("decimal", ("comma", None), "3.677.472", "3677472"),
        ("decimal", ("comma", None), "0.125", "0.125"),
        ("decimal", ("either", None), "1,759", "1.759"),
        ("decimal", ("unknown", None), "68.351", f"68{UNSURE_POINT}351"),
        ("decimal", ("unknown", None), "1,234.50", "1234.50"),
        ("decimal", ("point", "minus"), "$(3,844)", "-3844"),
        ("decimal", (None, "minus"), "($0.38)", "-0.38"),
        ("decimal", (None, "minus"), "(12.5)%", "-12.5"),
        ("decimal", (None, "minus"), "(-5)", None),
        ("decimal", (None, "minus"), "(436", None),
        ("decimal", (None, "ignore"), "(-0.045)", "-0.045"),
        ("decimal", (None, "unknown"), "(0.045)", f"{UNSURE_BRACKETS}0.045"),
        ("amount", ("point", "minus"), "(1,250.75)", "-1250.75"),
        ("amount", ("point", None), "1.250", None),
        ("digits", ("comma", None), "1.250", "1250"),
        ("digits", ("comma", None), "1,250", None),
        ("digits", ("comma", None), "007", "007"),
    ],
)
def test_a_notation_settles_the_marks_that_have_two_meanings(name, notation, written, answer):
    assert answer_to(written, build_grammar(name, None, False, LABELS, Notation(*notation))) == answer


def test_ignoring_marks_drops_them_unless_the_pattern_asks_for_them():
    assert answer_to("$12.50-", grammar(ignore_marks=True)) == "1250"
    assert answer_to("*12.50", grammar(pattern=r"\d+\.\d\d", ignore_marks=True)) == "12.50"


@pytest.mark.parametrize(
    "pattern",
    [
        r"\d{3}",
        r"^1(0|10)*$",
        r"[01]{1,2}-\d?",
        r"(1|11)+0",
        r"\$\d+",
        r"(?:0-)*[^0]",
        r"0|1{2,}",
        r"[-+]?[\d$-]{,3}",
        "[^-]+",
    ],
)
def test_a_pattern_accepts_what_python_does(pattern):
    compiled = grammar(pattern=pattern)
    for length in range(1, 6):
        for text in map("".join, itertools.product("01-$", repeat=length)):
            assert answer_to(text, compiled) == (text if re.fullmatch(pattern, text) else None)


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("(12", "not valid"),
        (r"(\d)\1", "not supported"),
        (r"(?=1)\d", "not supported"),
        (r"$\d+", "not supported"),
        ("[A-Z]{2}", "reads only"),
        ("1" * 201, "limit of 200"),
        (r"\d{100000}", "limit of 500"),
        (r"\d*1\d{20}", "limit of 500"),
        ("", "matches no character"),
    ],
)
def test_a_bad_pattern_is_refused_with_its_cause(pattern, cause):
    with pytest.raises(lenet.UsageError, match=cause):
        grammar(pattern=pattern)
