"""The commands that the report of `lenet eval` suggests, and its tables on a phone."""

import shlex

import pytest
from helpers import saved, typed
from serving import fits

import lenet

WORDS_THAT_ARE_BROKEN = """() => {
  const broken = [];
  for (const cell of document.querySelectorAll("td, th")) {
    const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      for (const word of texts.currentNode.data.matchAll(/\\S+/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, word.index);
        range.setEnd(texts.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) broken.push(word[0]);
      }
    }
  }
  return broken;
}"""


def open_report(page, folder, **grammar):
    for text in ("348", "55"):
        saved(typed(text), folder / f"{text}.png")
    (folder / "labels.csv").write_text("path,label\n348.png,343\n55.png,55\n")
    lenet.evaluate("numbers", folder / "labels.csv", report=folder / "report", **grammar)
    page.goto((folder / "report" / "index.html").as_uri())


@pytest.mark.parametrize(
    ("grammar", "flags"),
    [
        ({"grammar": "amount", "ignore_marks": True}, ["--grammar", "amount", "--ignore-marks"]),
        ({"pattern": r"\d{2,3}|7 7"}, ["--pattern", r"\d{2,3}|7 7"]),
    ],
)
def test_every_command_repeats_the_grammar_that_gave_the_figures(page, tmp_path, grammar, flags):
    open_report(page, tmp_path, **grammar)
    commands = [shlex.split(text) for text in page.locator(".command").all_inner_texts()]
    assert all(shlex.join(flags) in shlex.join(command) for command in commands)
    assert commands[-2:] == [
        ["lenet", "calibrate", "MODEL", "--data", "IMAGES", *flags, "-o", "calibrated"],
        ["lenet", "read", "IMAGE", "-m", "calibrated", *flags, "--max-error", "1%"],
    ]


def test_on_a_phone_no_table_breaks_a_word(page, tmp_path):
    page.set_viewport_size({"width": 320, "height": 640})
    open_report(page, tmp_path)
    assert page.evaluate(WORDS_THAT_ARE_BROKEN) == []
    assert fits(page, 320)
