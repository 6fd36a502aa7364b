"""What `lenet template` makes of a template's file, and of what is typed."""

import json
import math
import tomllib

import pytest
from helpers import run_lenet, saved
from paper import TEMPLATE, filled_form, template_in
from serving import ask, send, serving

from lenet.errors import UsageError
from lenet.web.editor.controls import Controls, changed_keys
from lenet.web.editor.draft import DraftField, TemplateFile, draft_of, text_of

HEAD = 'image = "blank.png"\n'


def edited(text, change):
    draft = draft_of(text)
    change(draft)
    return text_of(draft, "blank.png")


def test_only_a_good_and_fresh_draft_from_the_page_is_saved(tmp_path):
    template = template_in(tmp_path)
    with serving(tmp_path, "template", "blank.png", "-o", "form.toml") as address:
        about = json.loads(ask(address, "/form.json")[1])
        saving = {"draft": about["draft"], "version": about["version"]}
        assert send(address, "/save", **saving)[0] == 200
        assert template.read_text() == TEMPLATE

        about["draft"]["settings"]["sums"] = ["spare = lost"]
        status, cause = send(address, "/save", **saving)
        assert (status, template.read_text()) == (422, TEMPLATE)
        assert "'lost' is no name" in cause

        about["draft"]["settings"]["sums"] = ["spare = student"]
        assert ask(address, "/save", saving)[0] == 403
        assert send(address, "/save", **saving)[0] == 200
        assert "something else has changed" in send(address, "/save", **saving)[1]
    assert tomllib.loads(template.read_text())["sums"] == ["spare = student"]


@pytest.mark.parametrize(
    ("form", "output", "cause"),
    [
        ("lost.png", "new.toml", "no such file"),
        ("blank.png", "blank.png", "must end in .toml"),
        ("other.png", "form.toml", "template of blank.png"),
        ("blank.png", "class 4b/form.toml", "there is no folder class 4b"),
        ("blank.png", "broken.toml", "broken.toml: Invalid value (at line 1"),
    ],
)
def test_what_cannot_be_edited_gets_one_line(form, output, cause, tmp_path):
    template_in(tmp_path)
    saved(filled_form(), tmp_path / "other.png")
    (tmp_path / "broken.toml").write_text("image = blank.png\n")
    done = run_lenet("template", form, "-o", output, cwd=tmp_path)
    assert (done.stderr.count("\n"), cause in done.stderr) == (1, True), done.stderr


def test_the_image_is_found_from_a_linked_folder(tmp_path):
    template_in(tmp_path)
    (tmp_path / "far" / "away").mkdir(parents=True)
    (tmp_path / "link").symlink_to(tmp_path / "far" / "away")
    file = TemplateFile(tmp_path / "blank.png", tmp_path / "link" / "new.toml")
    assert (tmp_path / "link" / file.image).samefile(tmp_path / "blank.png")


@pytest.mark.parametrize(
    "fields",
    [
        "[fields.a]  # one\nbox = [0, 0, 9, 9]\nrange = [0, 5]  # two",
        "[fields]  # one\na = {box = [0, 0, 9, 9], range = [0, 5]}  # two",
        "# one\nfields = {a = {box = [0, 0, 9, 9], range = [0, 5]}}  # two",
        "fields.a.box = [0, 0, 9, 9]  # one\nfields.a.range = [0, 5]  # two",
        "[fields]\na.box = [0, 0,  # one\n9, 9]\n# two\na.range = [0, 5]",
        "  [ 'fields' . \"a\" ]# one\n  box = [0, 0, 9, 9]\n  'range' = [0, 5]\n# two",
    ],
)
def test_a_box_is_added_however_the_file_is_spelled(fields):
    new = DraftField('b "#c\\', [1, 1, 20, 20])
    text = edited(HEAD + fields, lambda draft: draft.fields.append(new))
    assert tomllib.loads(text)["fields"] == {
        "a": {"box": [0, 0, 9, 9], "range": [0, 5]},
        new.name: {"box": new.box},
    }
    assert (text.count("# one"), text.count("# two")) == (1, 1)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_comments_move_with_their_field_and_outlive_it(line_end):
    head = HEAD + "\n# Boxes are in pixels.\n"
    a, b = (f"\n# about {name}\n[fields.{name}]  # too\nbox = [0, 0, 9, 9]\n" for name in "ab")
    a += "# range = [0, 5]\n"
    closing = "\n# the end\n"
    left_by_a = "\n# From the deleted field 'a':\n# about a\n# too\n# range = [0, 5]\n"

    def file_of(*parts):
        return "".join(parts).replace("\n", line_end)

    text = file_of(head, a, b, closing)
    assert edited(text, lambda draft: None) == text
    assert edited(text, lambda draft: draft.fields.reverse()) == file_of(head, b, a, closing)
    assert edited(text, lambda draft: draft.fields.pop(0)) == file_of(head, b, closing, left_by_a)


def test_what_was_not_typed_anew_keeps_its_spelling():
    text = HEAD + (
        "[fields.a]\nbox = [0.5, 0, 1_0, 9.0]\nrange = [-inf, 1.250]\n"
        "one_of = [12345678901234567890, 7.50]\npattern = '''[#\"]\\d'''\n"
    )
    assert edited(text, lambda draft: None) == text


@pytest.mark.parametrize("sums", [["x"], ["b"], ["x", "a", "b", "y"], ["c", "a"], []])
def test_a_list_keeps_its_comments_whatever_becomes_of_its_items(sums):
    text = HEAD + 'sums = [  # first\n  "a",  # on a\n  # above b\n  "b",  # on b\n  "c"  # on c\n]  # last\n'
    changed = edited(text, lambda draft: setattr(draft.settings, "sums", sums))
    assert tomllib.loads(changed).get("sums", []) == sums
    for comment in ("# first", "# on a", "# above b", "# on b", "# on c", "# last"):
        assert changed.count(comment) == 1


@pytest.mark.parametrize(
    ("typed", "keys"),
    [
        ({"high": "10"}, {"range": [0, 10]}),
        ({"high": "\N{MINUS SIGN}2"}, {"range": [-math.inf, -2]}),
        ({"low": " 1 "}, {"range": [1, math.inf]}),
        ({"low": "0,125", "high": "7,5"}, {"range": [0.125, 7.5]}),
        ({"one_of": "0,5 1,5"}, {"one_of": ["0.5", "1.5"], "grammar": "decimal"}),
        ({"one_of": "0,5; 1"}, {"one_of": ["0.5", "1"], "grammar": "decimal"}),
        ({"one_of": "0.5,1.5", "grammar": "amount"}, {"one_of": ["0.5", "1.5"], "grammar": "amount"}),
        ({"one_of": "5, 10, 020"}, {"one_of": ["5", "10", "020"]}),
        ({"one_of": "5,10,20"}, {"one_of": ["5", "10", "20"]}),
        ({"one_of": "4b, 2026.csv"}, {"one_of": "4b, 2026.csv"}),
        ({"decimals": "0"}, {"decimals": 0}),
    ],
)
def test_what_is_typed_is_taken_as_meant(typed, keys):
    assert changed_keys(Controls(**typed), {}) == keys


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"high": "1,000"}, "write 1000, or 1,0000 for decimals"),
        ({"high": "1/2"}, "'1/2' is no number"),
        ({"low": "9", "high": "7,5"}, "the lowest value, 9, is above the highest, 7,5"),
        ({"one_of": "5,10"}, "write 5.10, or 5 10"),
        ({"one_of": "500 1.000"}, "1.000 can be read in two ways"),
        ({"decimals": "1.5"}, "no count of digits"),
    ],
)
def test_what_is_unclear_gets_a_plain_message(typed, cause):
    with pytest.raises(UsageError, match=cause):
        changed_keys(Controls(**typed), {})
