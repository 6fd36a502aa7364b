import re
import subprocess
import sys

import pytest
from helpers import SAMPLE, blank, handwritten, json_lines, labelled_folder, run_lenet, saved

import lenet
from lenet.evaluation.bounds import interval
from lenet.text import percent

HOSTILE = "<img src=x onerror=alert(1)>\x1b[31m&amp;.png"


@pytest.fixture
def scans(tmp_path):
    """40 digits, a 3 that is filed as an 8, and a blank that is filed as rubbish."""
    folder = labelled_folder(tmp_path / "scans")
    saved(handwritten(3), folder / "8" / HOSTILE)
    saved(blank(), folder / "rubbish" / "empty.png")
    return folder


def test_the_figures_are_those_of_classify(scans, digits):
    (result,) = json_lines(run_lenet("eval", "digits", "--data", scans, "--json"))
    answers = list(digits.classify_many(scans.glob("*/*")))
    assert (result["images"], result["characters"], result["wrong"], result["error"]) == (42, 41, 1, 1 / 41)
    assert result["accepted"] == sum(answer.label is not None for answer in answers)
    assert (result["wrong_accepted"], result["rejected"]["blank"], result["confusion"][8][3]) == (1, 1, 1)
    assert [(row["label"], row["images"]) for row in result["per_class"] if row["wrong"]] == [("8", 5)]
    assert result["trade_off"][0]["accepted"] == 41 > result["trade_off"][-1]["accepted"]


def test_the_interval_is_clopper_and_pearsons():
    assert interval(5, 100) == pytest.approx((0.01643, 0.11283), abs=1e-5)
    assert interval(0, 10) == pytest.approx((0, 1 - 0.025**0.1))


def test_an_unreadable_image_is_named_and_the_rest_are_measured(scans):
    (scans / "2" / "broken.png").write_bytes(b"not a picture")
    done = run_lenet("eval", "digits", "--data", scans)
    assert done.returncode == 1
    assert "broken.png: not an image" in done.stderr
    assert "2.44% (1 of 41; 95% interval 0.06% to 12.86%)" in done.stdout


def test_an_unknown_label_is_named(scans):
    saved(handwritten(1), scans / "one" / "a.png")
    with pytest.raises(lenet.DataError, match=r"a\.png: 'one' is not a label"):
        lenet.evaluate("digits", scans)


def test_without_data_it_gives_the_cards_figure(data_set):
    data_set("usps")
    assert lenet.evaluate("lenet1").error == lenet.model_info("lenet1").test_error
    with pytest.raises(lenet.UsageError, match="no public test set"):
        lenet.evaluate("digits")


def test_a_picture_model_has_its_own_test_set_too(data_set):
    data_set("cifar10-jpeg.tar.gz")
    name = "lenet5-modern.cifar10"
    assert lenet.evaluate(name).error == lenet.model_info(name).test_error


def test_eval_and_calibrate_need_no_torch(scans, tmp_path):
    program = (
        "import lenet, sys; sys.modules['torch'] = None; "
        "lenet.evaluate('digits', 'scans', report='report'); lenet.calibrate('digits', 'scans', 'mine')"
    )
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)


def test_the_report_replaces_only_a_report(scans, tmp_path):
    for _ in range(2):
        lenet.evaluate("digits", scans, report=tmp_path)
    (tmp_path / "index.html").write_text("my own page")
    with pytest.raises(lenet.UsageError, match="would overwrite"):
        lenet.evaluate("digits", scans, report=tmp_path)


def test_the_curve_reaches_a_strict_rule(scans, tmp_path):
    strict = next(row for row in lenet.evaluate("digits", scans).trade_off if row.coverage < 0.55)
    lenet.evaluate("digits", scans, margin=strict.margin, report=tmp_path)
    html = (tmp_path / "index.html").read_text()
    end = re.search(r'class="curve" points="[^"]* ([\d.]+),[\d.]+"', html)[1]
    assert float(end) >= float(re.search(r'class="chosen" cx="([\d.]+)"', html)[1])


def test_the_report_in_a_browser(scans, tmp_path, page):
    lenet.evaluate("digits", scans, report=tmp_path / "report")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report" / "index.html").as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    assert page.locator("#confusion tr").nth(9).locator("td").all_inner_texts()[3:9] == [
        "1",
        "",
        "",
        "",
        "",
        "4",
    ]
    for name in ("Error-reject curve", "Reliability plot"):
        assert page.get_by_role("img", name=name).locator("circle").first.is_visible()
    assert HOSTILE.replace("\x1b", r"\x1b") in page.locator("figcaption").inner_text()
    assert page.evaluate("[...document.images].map(image => image.naturalWidth)") == [112, 28]
    in_use = page.locator("#flags .in-use td").all_inner_texts()
    evaluation = lenet.evaluate("digits", scans)
    assert in_use[:3] == [
        "none: the default (in\xa0use)",
        percent(evaluation.accepted / evaluation.images),
        str(evaluation.wrong_accepted),
    ]
    page.set_viewport_size({"width": 320, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert page.evaluate(
        "[...document.querySelectorAll('.scroll')].every(it => it.scrollWidth <= it.clientWidth)"
    )
    assert "Accuracy" in page.inner_text("body")
    words = {"IMAGE": SAMPLE, "IMAGES": scans, "MODEL": "digits", "FLAG": "--margin=1"}
    words["1%"] = "20%"  # So few images, with an error among them, can promise no less.
    commands = [each.split()[1:] for each in page.locator(".command").all_inner_texts()]
    assert [
        run_lenet(*(words.get(word, word) for word in each), cwd=tmp_path).returncode for each in commands
    ] == [0] * 4
    colours = "getComputedStyle(document.body).color"
    light = page.evaluate(colours)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(colours) != light
