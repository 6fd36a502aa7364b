"""From a line's scores to its answer, and the training strings and loss that go with it."""

import math
from collections import Counter
from itertools import groupby, product

import numpy as np
import pytest
import torch

from lenet.evaluation.calibration import calibrate
from lenet.evaluation.lines import ScoredLines
from lenet.models.record import GAP, RUBBISH
from lenet.reading.decoding import search
from lenet.reading.decoding.grammars import build_grammar
from lenet.reading.decoding.interpreting import Interpretation, interpret
from lenet.reading.decoding.lattice import Lattice
from lenet.reading.decoding.parting import numbers_in
from lenet.reading.decoding.transducer import answer_to
from lenet.reading.recognising.segmentation import cuts_of, segments_of
from lenet.reading.recognising.sweep import sweep
from lenet.synthetic.lines.texts import LABELS
from lenet.training.lines.bundles import NO_CHARACTER
from lenet.training.lines.sweeping import discriminative_loss

CLASSES = (*LABELS, GAP, RUBBISH)
GAP_CLASS = CLASSES.index(GAP)


@pytest.fixture
def unpruned(monkeypatch):
    monkeypatch.setattr(search, "BEAM", 1e-14)
    monkeypatch.setattr(search, "RIVALS_BEAM", 0)
    monkeypatch.setattr(search, "MOST_TOKENS", 10**6)


def lattice_of(scores):
    return sweep(np.zeros((32, 32), np.float32), lambda ink: scores[None], CLASSES)


def lattice_spelling(columns):
    """A column names the classes that tie in it: `_` is the gap and `?` is rubbish."""
    scores = np.full((len(CLASSES), len(columns)), -30.0)
    for at, column in enumerate(columns):
        scores[[CLASSES.index({"_": GAP, "?": RUBBISH}.get(each, each)) for each in column], at] = 0
    return lattice_of(scores)


def read(columns, grammar="digits"):
    return interpret(lattice_spelling(columns), CLASSES, build_grammar(grammar, None, False, LABELS))


def numbers(columns):
    """Each number of a line, with its chance."""
    grammar = build_grammar(None, None, False, LABELS)
    parts = numbers_in(lattice_spelling(columns), CLASSES, grammar)
    found = [interpret(part, CLASSES, grammar, penalty) for part, penalty in parts]
    return [(each.misfit or each.answer, round(each.confidence(1), 2)) for each in found]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ("28|59", [("28", 1), ("59", 1)]),
        ("|28|", [("28", 1)]),
        (["2", "8", "|_", "5", "9"], [("28", 0.5), ("59", 0.5)]),
        ("?_? 45 ?", [("45", 1)]),
        (["?", " _", "4"], [("4", 0.5)]),
        ("4 5", [("45", 1)]),
        ("?45", [("not-a-character", 0)]),
        ("-|45", [("no-match", 0)]),
        ("45^", [("no-match", 0)]),
        ("-?_?_? 4|7", [("not-a-character", 0), ("7", 1)]),
        ("- ?_?_? 45", [("not-a-character", 0)]),
        ("(?_?_? 45", [("not-a-character", 0)]),
        ("(?_?) 45", [("45", 1)]),
        ("- ?_?_?_?_? 45", [("45", 1)]),
    ],
    ids=str,
)
def test_a_line_is_parted_at_breaks_and_words_and_each_doubt_counts(columns, expected):
    assert numbers(columns) == expected


def test_a_mark_that_may_be_a_comma_makes_a_decimal_ambiguous():
    assert read("1.250", "decimal").reject(2) is None
    for columns in ("1,250", ["1", ".,", *"250"]):
        assert (read(columns, "decimal").answer, read(columns, "decimal").reject(2)) == ("1.250", "ambiguous")


def test_a_run_of_columns_is_one_character_and_a_gap_parts_two():
    reading = read("_11__1_20_")
    assert (reading.answer, reading.misfit) == ("1120", None)
    assert [glyph.right - glyph.left for glyph in reading.glyphs] == [8, 4, 4, 4]


def test_the_odds_are_against_every_other_reading():
    assert read(["1", "_", "379"]).log_odds == pytest.approx(math.log(1 / 2))


@pytest.mark.parametrize(
    ("columns", "grammar", "misfit"),
    [
        ("____", "digits", "blank"),
        ("1_?_2", "digits", "not-a-character"),
        ("12.50", "digits", "no-match"),
        ("1234", "zip", "no-match"),
    ],
)
def test_a_grammar_forces_no_answer_out_of_what_does_not_fit(columns, grammar, misfit):
    reading = read(columns, grammar)
    assert reading.misfit == misfit
    assert reading.log_odds < -10


def test_the_default_margin_lets_one_image_in_a_hundred_be_wrong():
    found = [Interpretation("1", odds, None, [], []) for odds in [30.0] * 180 + [*np.arange(10.0, 30)]]
    for wrong, least in ((20, 27), (2, 0)):
        calibration = calibrate(ScoredLines.of("", ["1"] * (200 - wrong) + ["7"] * wrong, found))
        odds_of_nine = calibration.temperature * math.log(9)
        assert calibration.default_margin == pytest.approx(max(least, odds_of_nine), abs=0.002)


def test_the_training_loss_is_minus_the_log_of_the_decoders_chance(unpruned):
    scores = np.full((len(CLASSES), 7), -40.0)
    scores[[1, 2, 3, GAP_CLASS]] = np.random.default_rng(0).normal(size=(4, 7))
    found = interpret(lattice_of(scores), CLASSES, build_grammar(None, None, False, LABELS))
    loss = discriminative_loss(torch.from_numpy(scores)[None], torch.tensor([[1, 1, 3, NO_CHARACTER]]))
    assert float(loss) == pytest.approx(-math.log(found.readings["113"]))


def test_touching_characters_are_cut_apart_and_each_is_a_segment():
    ink = np.zeros((32, 60), np.float32)
    ink[6:26, 15:25] = ink[6:26, 28:38] = ink[15, 25:28] = 1
    assert 26 in cuts_of(ink)
    spans = segments_of(ink)[1].tolist()
    assert any(left <= 15 and right == 26 for left, right in spans)
    assert any(left == 26 and right >= 38 for left, right in spans)


def every_path(lattice, node=0):
    if node == lattice.nodes[-1, 1]:
        yield (), 1.0
    for stretch in np.flatnonzero(lattice.nodes[:, 0] == node):
        rests = every_path(lattice, lattice.nodes[stretch, 1])
        for (column, score), (rest, chance) in product(enumerate(lattice.scores[stretch]), rests):
            yield (column, *rest), math.exp(score) * chance


@pytest.mark.parametrize("name", ["digits", "amount", "decimal"])
@pytest.mark.parametrize("is_swept", [True, False])
def test_each_answers_chance_is_the_sum_over_its_paths(name, is_swept, request):
    classes = ("1", "0", ".", "-", GAP)
    nodes = np.array([(at, at + 1 + more) for at in range(5) for more in range(1 if is_swept else 2)][:9])
    scores = np.log(np.random.default_rng(len(name)).dirichlet([3, 3, 1, 1, 1], len(nodes)))
    lattice, grammar = Lattice(nodes, nodes, scores, is_swept), build_grammar(name, None, False, classes)
    sums = Counter()
    for columns, chance in every_path(lattice):
        said = [column for column, _ in groupby(columns)] if is_swept else columns
        sums[answer_to("".join(classes[each] for each in said).replace(GAP, ""), grammar)] += chance
    expected = {answer: chance / sums.total() for answer, chance in sums.items() if answer}

    pruned = interpret(lattice, classes, grammar).readings
    assert all(chance <= expected[answer] + 1e-12 for answer, chance in pruned.items())
    request.getfixturevalue("unpruned")
    assert interpret(lattice, classes, grammar).readings == pytest.approx(expected)
