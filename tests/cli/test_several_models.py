"""`classify` and `eval` with -m more than once."""

import csv
import json
import os
import shutil

import pytest
from helpers import SAMPLE, encoded, handwritten, json_lines, labelled_folder, run_lenet, saved

import lenet
from lenet.files import sha256
from lenet.models.catalogue import FOR_REAL_WORK, HISTORY
from lenet.models.names import ALIASES, shipped_models

NAMES = ["lenet5.mnist-tuned", "net1.usps320", "lenet-deep.photos"]
FLAGS = ["-m", "lenet5", "-m", "net1", "-m", "digits"]


@pytest.fixture
def scans(tmp_path):
    return labelled_folder(tmp_path / "scans")


def test_each_input_gives_an_item_for_each_model_in_order():
    done = run_lenet("classify", SAMPLE, "missing.png", "-", *FLAGS, "--json", stdin=encoded(handwritten(4)))
    items = json_lines(done)
    assert [(item["source"], item["model"]) for item in items] == [
        (source, name) for source in (str(SAMPLE), "missing.png", "-") for name in NAMES
    ]
    assert items[:3] == [lenet.classify(SAMPLE, name).to_dict() for name in NAMES]
    assert (done.returncode, done.stderr.count("missing.png")) == (1, 1)


def test_plain_output_tells_two_models_of_one_name_apart(model_copy):
    lines = run_lenet(
        "classify", SAMPLE, "-m", "lenet5", "-m", model_copy, "-m", "lenet4"
    ).stdout.splitlines()
    assert [line.split(":")[0] for line in lines] == [
        f"{SAMPLE}, {name}" for name in ("lenet5", model_copy, "lenet4.mnist")
    ]


def test_a_limit_that_one_model_cannot_keep_names_it():
    assert "net1.usps320's calibration" in run_lenet("classify", SAMPLE, *FLAGS, "--max-error", "1%").stderr


def test_eval_gives_each_models_own_figures_in_every_format(scans):
    expected = [lenet.evaluate(name, scans) for name in NAMES]
    assert len({result.wrong for result in expected}) > 1
    words = "eval", "lenet5", *FLAGS[2:], "--data", scans
    for items in (
        json_lines(run_lenet(*words, "--json")),
        csv.DictReader(run_lenet(*words, "--csv").stdout.splitlines()),
    ):
        assert [(item["model"], int(item["wrong"])) for item in items] == [
            (result.model, result.wrong) for result in expected
        ]
    rows = [line.split()[:2] for line in run_lenet(*words).stdout.splitlines()[3:6]]
    assert rows == [[result.model, str(result.wrong)] for result in expected]


def test_models_are_never_compared_on_different_images(scans, model_copy):
    with pytest.raises(lenet.UsageError, match=r"different test sets \(usps, mnist\)"):
        lenet.compare(["lenet1", "lenet5"])
    config = json.loads((model_copy / "config.json").read_text())
    config["training_files"] = [sha256((scans / "3" / "56-0.png").read_bytes())]
    (model_copy / "config.json").write_text(json.dumps(config))
    assert [result.images for result in lenet.compare(["digits", model_copy], scans)] == [39, 39]


def test_the_report_spares_a_users_page_in_any_of_its_folders(scans, tmp_path):
    (tmp_path / "report" / "model-2").mkdir(parents=True)
    shutil.copy(SAMPLE, tmp_path / "report" / "model-2" / "index.html")
    with pytest.raises(lenet.UsageError, match="would overwrite"):
        lenet.compare(NAMES, scans, report=tmp_path / "report")


def test_one_report_compares_them_in_a_browser(scans, tmp_path, page):
    (scans / "5" / "56-0.png").unlink()
    saved(handwritten(5, 56), scans / "5" / "<b>.png")
    for _ in range(2):
        results = lenet.compare(NAMES, scans, report=tmp_path / "report")
    page.goto((tmp_path / "report" / "index.html").as_uri())
    assert page.locator("#summary td:first-child").all_inner_texts() == NAMES
    colours = page.evaluate("[...document.querySelectorAll('.curve')].map(it => getComputedStyle(it).stroke)")
    assert len(set(colours)) == len(NAMES)
    assert page.locator("#disagreements .rejected").count() == sum(result.wrong for result in results) > 0
    assert "<b>.png" in page.inner_text("#disagreements")
    page.set_viewport_size({"width": 320, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    page.get_by_role("link", name=NAMES[1]).click()
    assert page.inner_text("h1").startswith(f"{NAMES[1]} on")


def test_the_list_begins_with_the_models_for_real_work_and_parts_errors_by_their_data():
    assert {*HISTORY, *map(ALIASES.get, FOR_REAL_WORK)} == set(shipped_models())
    years = [year for year in HISTORY.values() if year]
    assert years == sorted(years)
    real_work, family = run_lenet("list").stdout.split("The family")
    assert [line.split()[0] for line in real_work.splitlines()[2:5]] == ["digits", "numbers", "digits-tiny"]
    assert "%" not in real_work
    listed = []
    for group in family.split("Measured on ")[1:]:
        data, *rows = group.strip().splitlines()
        listed += (names := [row.split()[0] for row in rows])
        assert {f"{lenet.model_info(name).results[0].data}:" for name in names} == {data}
    assert listed == list(HISTORY)


def test_an_unreadable_image_is_reported_once_for_all_models(scans):
    (scans / "7" / "empty.png").touch()
    done = run_lenet("eval", *FLAGS[:4], "--data", scans)
    assert (done.returncode, done.stderr.count("empty.png")) == (1, 1)


def test_a_command_for_one_model_refuses_a_second():
    done = run_lenet("read", SAMPLE, "-m", "numbers", "--model=lenet5-sdnn")
    assert (done.returncode, done.stdout, "takes one -m" in done.stderr) == (2, "", True)


def test_a_pipe_is_not_read_for_two_pictures(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    done = run_lenet("classify", "pipe", "--show", "a.png", "--layers", "b.png", cwd=tmp_path)
    assert (done.returncode, "pipe" in done.stderr) == (2, True)
