"""`lenet read`, and `eval` and `calibrate` on a reader."""

import csv
import io
import json

import numpy as np
import pytest
from helpers import blank, encoded, json_lines, run_lenet, saved, typed
from PIL import Image

import lenet

KEYS = ["source", "model", "label", "best", "confidence", "margin", "reject", "error", "line"]


def test_json_has_the_documented_keys_and_a_bad_file_stops_nothing(tmp_path):
    (tmp_path / "a.png").write_bytes(b"no picture")
    saved(typed("2048"), tmp_path / "b.png")
    saved(blank(), tmp_path / "c.png")
    done = run_lenet("read", tmp_path, "--json")
    broken, number, empty = json_lines(done)
    assert done.returncode == 1
    assert (
        list(broken)
        == list(number)
        == list(empty)
        == [
            *KEYS,
            "box",
            "characters",
            "page",
            "turn",
            "others",
            "note",
            "entry",
            "expects",
            "fingerprint",
            "read_from",
        ]
    )
    assert (broken["error"][:12], number["label"], empty["reject"]) == ("not an image", "2048", "blank")
    assert [list(each) for each in number["characters"]] == [["label", "box", "confidence"]] * 4


def test_csv_keeps_a_file_name_as_text(tmp_path):
    saved(typed("12.50"), tmp_path / "=1+1.png")
    done = run_lenet("read", "=1+1.png", "--csv", cwd=tmp_path)
    (row,) = csv.DictReader(io.StringIO(done.stdout))
    assert list(row) == [*KEYS, "left", "top", "right", "bottom", "page"]
    assert (done.returncode, row["source"], row["reject"]) == (3, "'=1+1.png", "no-match")


def test_standard_input_is_read_and_shown(reader_name, tmp_path):
    arguments = ("-", "-m", reader_name, "--grammar", "amount", "--show", tmp_path / "shown.png")
    done = run_lenet("read", *arguments, stdin=encoded(typed("12.50")))
    assert (done.returncode, done.stdout[:9]) == (0, "-: 12.50 ")
    colours = {colour for _, colour in Image.open(tmp_path / "shown.png").convert("RGB").getcolors(10**6)}
    assert {(0x1A, 0x7F, 0x37), (0xF0, 0xA0, 0x30), (0x09, 0x69, 0xDA)} <= colours  # line, cuts and path


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--pattern", "(12"], "not valid"),
        (["--pattern", r"(\d)\1"], "not supported"),
        (["--pattern", r"\d*1\d{30}"], "too large"),
        (["--pattern", "[A-Z]+"], "reads only"),
        (["--grammar", "iban"], "unknown grammar"),
        (["--grammar", "zip", "--pattern", "1"], "only one"),
        (["--json", "--csv"], "only one"),
    ],
    ids=str,
)
def test_wrong_usage_is_refused_before_any_input(arguments, message):
    done = run_lenet("read", "missing.png", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


@pytest.mark.parametrize(
    ("text", "points"), [("2024", True), ("17", True), ("-5", True), ("K", False), ("7", False)]
)
def test_classify_points_to_read_for_several_digits(text, points):
    done = run_lenet("classify", "-", "--json", stdin=encoded(typed(text)))
    assert ("lenet read" in done.stderr) == points
    assert len(json_lines(done)) == 1


def table_of(folder, rows):
    with (folder / "labels.csv").open("w", newline="") as file:
        for number, (text, label) in enumerate(rows):
            csv.writer(file).writerow([saved(typed(text), folder / f"{number}.png").name, label])
    return folder / "labels.csv"


def test_eval_counts_whole_strings(tmp_path):
    rows = [("007", "007"), ("1500", "1500.0"), ("348", "343"), ("12.50", "1250"), ("hello", "rubbish")]
    result = json.loads(run_lenet("eval", "numbers", "--data", table_of(tmp_path, rows), "--json").stdout)
    assert [result[key] for key in ("images", "characters", "accepted", "wrong_accepted")] == [5, 4, 3, 1]
    assert result["rejected"] == {"blank": 0, "not-a-character": 1, "ambiguous": 0, "no-match": 1}
    assert [(row["label"], row["images"]) for row in result["per_class"]] == [
        ("length 3", 2),
        ("length 4", 2),
        ("rubbish", 1),
    ]
    assert result["confusion"][3][8] == 1


def test_an_amount_may_be_labelled_as_written_or_as_a_number(tmp_path):
    rows = [
        ("3,250.50", label)
        for label in ("3250.5", "$3,250.50", "3.250,50", "3\u00a0250,50", "3\u2019250.50", "325050")
    ]
    assert lenet.evaluate("numbers", table_of(tmp_path, rows), grammar="amount").wrong == 1


def test_a_comma_cannot_cut_a_label_short(tmp_path):
    saved(typed("1,250.50"), tmp_path / "a.png")
    (tmp_path / "labels.csv").write_text("path,label\na.png,1,250.50\n")
    with pytest.raises(lenet.DataError, match=r"line 2.*quotation marks"):
        lenet.evaluate("numbers", tmp_path / "labels.csv", grammar="amount")


def test_a_label_that_cannot_be_read_under_the_grammar_is_named(tmp_path):
    with pytest.raises(lenet.DataError, match="line 2 of the table: '2134' does not fit"):
        lenet.evaluate("numbers", table_of(tmp_path, [("90210", "90210"), ("02134", "2134")]), grammar="zip")
    with pytest.raises(lenet.UsageError, match="takes no grammar"):
        lenet.evaluate("digits", tmp_path / "labels.csv", grammar="zip")


def test_the_report_shows_each_wrong_line(tmp_path, page):
    lenet.evaluate("numbers", table_of(tmp_path, [("348", "343"), ("55", "55")]), report=tmp_path / "report")
    page.goto((tmp_path / "report" / "index.html").as_uri())
    assert page.locator("figcaption").inner_text().startswith("343 read as 348")
    assert page.locator("figure img").count() == 2


def test_calibrate_gives_a_reader_thresholds_of_its_own(tmp_path):
    numbers = map(str, np.random.default_rng(0).choice(np.arange(200, 999), 70, replace=False))
    table, output = table_of(tmp_path, [(number, number) for number in numbers]), tmp_path / "mine"
    assert run_lenet("calibrate", "numbers", "--data", table, "-o", output, "--ignore-marks").returncode == 0
    assert lenet.model_info(output).calibration.images == 70
    assert lenet.read(typed("64"), output, max_error=0.05)[0].label == "64"
    with pytest.raises(lenet.UsageError, match="the tightest"):
        lenet.Reader(output, max_error=0.02)


def test_a_pattern_may_start_with_a_dash_and_a_signed_number_stays_a_number_in_csv():
    for flags in (["--pattern", r"-?\d+"], ["--grammar", "decimal"]):
        done = run_lenet("read", "-", *flags, "--csv", stdin=encoded(typed("-45")))
        assert [row["label"] for row in csv.DictReader(io.StringIO(done.stdout))] == ["-45"]


@pytest.mark.parametrize(("label", "grammar"), [("12.500", "amount"), ("1,250", "decimal")])
def test_a_label_with_two_meanings_is_named(label, grammar, tmp_path):
    with pytest.raises(lenet.DataError, match="may part thousands or be the decimal point"):
        lenet.evaluate("numbers", table_of(tmp_path, [("12.50", label)]), grammar=grammar)


def test_zeros_that_a_spreadsheet_dropped_are_pointed_out(tmp_path, caplog):
    assert lenet.evaluate("numbers", table_of(tmp_path, [("0423", "423"), ("55", "55")])).wrong == 1
    assert "leading zeros" in caplog.text


def test_eval_counts_what_read_gives_with_no_rejection(tmp_path):
    rows = [("12.50", "1250"), ("-45", "45"), ("348", "348"), ("47K2", "472"), ("3,4", "34")]
    labels = [lenet.read(typed(text), reject=False)[0].label for text, _ in rows]
    wrong = sum(label != truth for label, (_, truth) in zip(labels, rows, strict=True))
    assert lenet.evaluate("numbers", table_of(tmp_path, rows)).wrong == wrong >= 3
