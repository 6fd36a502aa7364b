"""The review page in a browser, as a teacher works through a pile of sheets."""

import pytest
from piles import (
    Person,
    labels_in,
    mark_sheet,
    page_without_a_table,
    rejected,
    results_in,
    reviewing,
    table,
    taught,
    unaligned_sheet,
    workbook_rows,
    write_results,
)
from playwright.sync_api import expect
from serving import fits, send

TAP_BOUNCE = 460  # milliseconds


def miscounted(comes_to):
    return rejected("sum-differs", note=f"q1 + q2 comes to {comes_to}")


@pytest.fixture
def folder(tmp_path):
    """Two sheets. The first has a doubtful mark, and the second a doubtful student number and mark."""
    write_results(
        tmp_path,
        mark_sheet(tmp_path, "a.png", "101 7 5 12", q1=rejected()),
        mark_sheet(tmp_path, "b.png", "102 3 4 7", student=rejected(), q2=rejected()),
    )
    return tmp_path


def test_the_keys_confirm_correct_go_back_and_undo(page, folder):
    with reviewing(folder) as address:
        person = Person(page, address)
        assert person.sees == ("q1 a.png, page 1", "7")
        person.press("Enter")
        person.press("ArrowDown")
        assert person.sees == ("q2 b.png, page 1", "4")
        person.type("4,0\n")
        assert person.reads("instead") == "That was the last. Enter goes to the 1 skipped."
        person.press("Enter")
        person.press("Escape")
        assert person.reads("instead") == "All are checked and saved."
        assert labels_in(folder) == ["101", "7", "5", "12", None, "3", "4.0", "7"]

        person.press("ArrowUp")
        assert person.sees == ("q2 b.png, page 1", "4.0")
        person.press("Control+z")
        assert (person.sees, person.reads("progress")) == (("student b.png, page 1", "102"), "2 of 3 checked")
        page.select_option("#which", "accepted")
        person.wait()
        assert (person.sees, person.reads("progress")) == (("student a.png, page 1", "101"), "0 of 5 checked")


def test_no_key_is_dropped_no_tap_counts_twice_and_no_entry_is_lost(page, folder):
    with reviewing(folder) as address:
        person = Person(page, address)
        page.dblclick("#confirm", delay=60)
        person.wait()
        assert labels_in(folder)[1::3] == ["7", None, "7"]
        person.type("103\n4.0\n")
        assert labels_in(folder)[4:] == ["103", "3", "4.0", "7"]

        person.press("ArrowUp")
        assert send(address, "/entry", place=6, label="4.00")[0] == 200  # From another tab.
        person.type("4\n")
        assert "another tab" in person.reads("problem")
        assert (person.sees[1], labels_in(folder)[6]) == ("4.00", "4.00")


def test_keys_that_run_ahead_of_an_objection_are_not_saved(page, folder):
    with reviewing(folder) as address:
        person = Person(page, address)
        held = []
        page.route("**/entry", lambda route: held.append(route))
        page.keyboard.type("8\n102\n")
        page.unroute("**/entry")  # This lets the entry go on.
        person.wait()
        assert (len(held), person.sees) == (1, ("q1 a.png, page 1", "8"))
        assert not any("reviewed" in item for item in results_in(folder))


def test_a_page_that_did_not_align_is_seen_and_typed(page, tmp_path):
    write_results(
        tmp_path, unaligned_sheet(tmp_path, "a.png", "101 7 5 12"), mark_sheet(tmp_path, "b.png", "102 3 4 7")
    )
    with reviewing(tmp_path) as address:
        with page.expect_response("**/pages/0-0.jpg") as picture:
            person = Person(page, address)
        assert (picture.value.ok, person.pages) == (True, ["does not fit the template", "done"])
        with page.expect_response("**/pages/0-90.jpg"):
            person.click("#turn")
        person.type("101\n7\n")
        assert workbook_rows(tmp_path)[1] == ("a.png", 1, 101, 7, "?", "?", "Ada", None)
        assert ("to check", 2) in [row[:2] for row in workbook_rows(tmp_path, 1)]
        person.type("5\n13\n")
        assert "sum does not hold" in person.reads("problem")
        person.type("12\n")
        assert person.pages == ["done", "done"]
    assert workbook_rows(tmp_path)[1] == ("a.png", 1, 101, 7, 5, 12, "Ada", None)
    assert taught(tmp_path) == []


def test_a_page_is_dismissed_and_its_rescan_added_in_the_same_tab(page, tmp_path):
    write_results(
        tmp_path,
        mark_sheet(tmp_path, "a.png", "101 7 5 12", q1=rejected()),
        unaligned_sheet(tmp_path, "b.png", "102 3 4 7"),
    )
    with reviewing(tmp_path) as address:
        person = Person(page, address)
        person.type("7.0\n")
        page.wait_for_timeout(TAP_BOUNCE)
        person.click("#dismiss")
        assert (person.pages, person.reads("instead")) == (
            ["done", "dismissed"],
            "All are checked and saved.",
        )
        person.click("#undo")
        assert len(workbook_rows(tmp_path)) == 3
        page.wait_for_timeout(TAP_BOUNCE)
        person.click("#dismiss")

    write_results(
        tmp_path, mark_sheet(tmp_path, "again.png", "102 3 4 7", q2=rejected()), name="rescan.jsonl"
    )
    with reviewing(tmp_path, "rescan.jsonl"):
        person.press("Enter")
        assert person.sees == ("q2 again.png, page 1", "4")
        person.press("Enter")
    assert workbook_rows(tmp_path)[1:] == [
        ("a.png", 1, 101, 7, 5, 12, "Ada", None),
        ("again.png", 1, 102, 3, 4, 7, "Ben", None),
    ]


def test_a_page_without_a_table_is_typed_as_rows(page, tmp_path):
    write_results(tmp_path, page_without_a_table(tmp_path, "a.png"), table(tmp_path, "b.png", [["1", "2"]]))
    with reviewing(tmp_path) as address:
        person = Person(page, address)
        assert person.pages == ["no table", "done"]
        person.type("Name; Mark\nAda Byron; 7,5\n")
        person.click("#next")
        person.click("#previous")  # The rows are still there.
        page.focus("#rows")
        person.press("Control+End")
        person.type("Ben;")
        person.press("Control+Enter")
        assert person.pages == ["done", "done"]
    assert workbook_rows(tmp_path) == [("Name", "Mark"), ("Ada Byron", 7.5), ("Ben", None)]
    assert workbook_rows(tmp_path, 1) == [(1, 2)]


def test_any_page_opens_after_all_are_checked_and_shows_its_readings(page, folder):
    with reviewing(folder) as address:
        person = Person(page, address)
        assert page.locator("#sheet text").all_text_contents() == ["101", "7?", "5", "12"]
        assert person.pages == ["1 to check", "2 to check"]
        person.type("7\n102\n4\n")
        page.reload()
        person.wait()
        assert person.reads("instead") == "All are checked and saved."
        person.click("#pages >> text=Ben")
        assert page.locator("#sheet text").all_text_contents() == ["102", "3", "4", "7"]
        for text, box in zip(
            page.locator("#sheet text").all(), page.locator("#sheet rect").all(), strict=True
        ):
            inner, outer = text.bounding_box(), box.bounding_box()
            assert outer["x"] < inner["x"] + inner["width"] / 2 < outer["x"] + outer["width"]
            assert outer["y"] < inner["y"] + inner["height"] / 2 < outer["y"] + outer["height"]
        expect(page.locator("#sheet svg")).to_be_in_viewport(ratio=0.99)
        person.press("PageUp")
        person.open(2)
        person.type("5.0\n")
        assert (person.sees, person.reads("reason")) == (("q2 a.png, page 1", "5.0"), "Checked.")


def test_a_totals_reason_follows_its_mended_part(page, tmp_path):
    write_results(tmp_path, mark_sheet(tmp_path, "a.png", "101 1 5 12", total=miscounted(6)))
    with reviewing(tmp_path) as address:
        person = Person(page, address)
        assert person.reads("hints") == "q1 + q2 comes to 6, but this total is 12"
        person.open(1)
        person.type("7\n")
        assert (person.sees, person.reads("hints")) == (
            ("total a.png, page 1", "12"),
            "q1 + q2 comes to 12, as this total says",
        )
        assert person.reads("reason") == "A part of this total has changed."
        assert results_in(tmp_path)[3]["note"] is None
        person.press("Enter")
    assert labels_in(tmp_path) == ["101", "7", "5", "12"]


def test_an_entry_that_breaks_a_sum_is_confirmed_twice_and_its_total_comes_back(page, tmp_path):
    write_results(tmp_path, mark_sheet(tmp_path, "a.png", "101 7 5 12"))
    with reviewing(tmp_path) as address:
        person = Person(page, address)
        person.click("#pages button")
        person.open(1)
        person.type("8\n")
        assert person.reads("problem") == "The sum does not hold with this. Confirm again to keep it."
        assert person.reads("hints") == "q1 + q2 comes to 13, but total is 12"
        assert labels_in(tmp_path)[1] == "7"
        person.press("Enter")
        assert (person.sees, person.pages) == (("total a.png, page 1", "12"), ["1 to check"])
        assert workbook_rows(tmp_path)[1][2:6] == (101, 8, 5, "?")

        person.open(2)
        person.type("4\n")  # The sum holds again.
        assert (labels_in(tmp_path), person.pages) == (["101", "8", "4", "12"], ["done"])
        person.press("Control+z")
        assert labels_in(tmp_path) == ["101", "8", "5", None]
        person.press("Control+z")
        assert labels_in(tmp_path) == ["101", "7", "5", "12"]


def test_a_typed_number_shows_its_name_and_the_other_page_that_has_it(page, folder):
    with reviewing(folder) as address:
        person = Person(page, address)
        person.press("Enter")
        assert person.reads("hints") == "Ben"
        person.type("103")
        expect(page.locator("#hints")).to_have_text("Cleo")
        person.press("Backspace")
        person.type("1")
        expect(page.locator("#hints p")).to_have_text(["Ada", "101 is also in a.png, page 1, student"])
        person.press("Enter")
        assert labels_in(folder)[4] is None
        person.press("Enter")
        person.press("Enter")
        assert person.pages == ["number stands twice"] * 2
        assert "stands twice" in person.reads("instead")


def test_a_number_that_was_typed_ahead_shows_its_own_name(page, folder):
    with reviewing(folder) as address:
        Person(page, address)
        page.route("**/entry", lambda route: None)
        page.keyboard.type("7\n103")
        page.unroute("**/entry")  # This lets the entry go on.
        expect(page.locator("#hints")).to_have_text("Cleo")


def test_a_mended_total_is_no_label_for_its_picture(page, tmp_path):
    write_results(
        tmp_path,
        mark_sheet(tmp_path, "a.png", "101 30 3 34", total=miscounted(33)),
        mark_sheet(tmp_path, "b.png", "102 20 3 24", total=miscounted(23)),
    )
    with reviewing(tmp_path) as address:
        person = Person(page, address)
        person.type("33\n")
        person.press("Enter")
        person.press("Enter")
    assert (labels_in(tmp_path)[3::4], taught(tmp_path)) == (["33", "24"], ["24"])


def test_esc_drops_the_typing_and_erases_an_answer_only_when_asked_twice(page, folder):
    with reviewing(folder) as address:
        person = Person(page, address)
        person.open(2)
        person.type("9")
        person.press("Escape")
        assert person.sees == ("q2 a.png, page 1", "5")
        person.press("Escape")
        assert person.reads("problem").startswith("This erases 5.")
        assert (labels_in(folder)[2], taught(folder)) == ("5", [])
        person.press("Escape")
        assert results_in(folder)[2]["reject"] == "no-number"


def test_enter_saves_nothing_for_an_item_without_a_guess(page, tmp_path):
    write_results(
        tmp_path, table(tmp_path, "a.png", [["x"]], {(0, 0): rejected("not-a-character", best=None)})
    )
    with reviewing(tmp_path) as address:
        person = Person(page, address)
        person.press("Enter")
        person.press("Enter")
        assert "type what is written" in person.reads("problem")
        assert "reviewed" not in results_in(tmp_path)[0]
        person.press("Escape")
        assert results_in(tmp_path)[0]["reject"] == "no-number"


@pytest.mark.parametrize("width", [1100, 320])
def test_digits_reach_the_field_after_a_click_elsewhere(page, folder, width):
    page.set_viewport_size({"width": width, "height": 700})
    with reviewing(folder) as address:
        person = Person(page, address)
        for selector in ("#larger", "#smaller", "#readings", "text=results.csv", "h1"):
            person.click(selector)
            person.type("42")
            assert person.sees[1] == "42", selector
            person.press("Escape")
        page.focus("#larger")
        person.type("7.0\n")
        assert (labels_in(folder)[1], fits(page, width)) == ("7.0", True)


def test_a_sign_a_dash_and_a_raised_point_are_taken(page, tmp_path):
    doubts = {(0, column): rejected() for column in range(3)} | {
        (1, column): rejected() for column in range(3)
    }
    write_results(tmp_path, table(tmp_path, "a.png", [["1"] * 3] * 2, doubts))
    with reviewing(tmp_path) as address:
        Person(page, address).type("%\n-\n56·57\n12%\n\u2014\n\u22123\n")
    assert workbook_rows(tmp_path) == [("%", "-", 56.57), (12, "\u2014", -3)]


def test_text_without_words_is_shown_and_text_with_words_stays_text(page, tmp_path):
    texts = {(0, 0): rejected("text", best=None), (0, 1): rejected("text", words="12.03")}
    write_results(tmp_path, table(tmp_path, "a.png", [["Mass", "12.03"]], texts))
    with reviewing(tmp_path) as address:
        person = Person(page, address)
        assert (person.reads("progress"), page.get_attribute("#label", "inputmode")) == (
            "0 of 1 checked",
            "text",
        )
        person.type("Mass\n")
        person.open(1)
        person.press("Enter")
    assert workbook_rows(tmp_path) == [("Mass", "12.03")]


def test_a_heading_with_a_number_is_kept_as_its_words(page, tmp_path):
    heading = {(0, 0): rejected("with-text", best="3", words="Week 3")}
    write_results(tmp_path, table(tmp_path, "a.png", [["Week 3"]], heading))
    with reviewing(tmp_path) as address:
        person = Person(page, address)
        person.click("#others >> text=Week 3")
        person.press("Enter")
    assert workbook_rows(tmp_path) == [("Week 3",)]


def test_a_tap_on_a_phone_brings_the_crop_and_the_field_above_a_numeric_keyboard(page, folder):
    page.set_viewport_size({"width": 360, "height": 640})
    with reviewing(folder) as address:
        person = Person(page, address)
        page.tap('#sheet [data-place="3"]')
        person.wait()
        assert person.sees == ("total a.png, page 1", "12")
        for selector in ("#crop", "#label", "#confirm"):
            box = page.locator(selector).bounding_box()
            assert 0 <= box["y"] < box["y"] + box["height"] <= 320, (
                selector
            )  # A keyboard takes the other half.
        expect(page.locator("#label")).to_be_focused()
        assert page.get_attribute("#label", "inputmode") == "decimal"
        page.tap("#letters")
        assert page.get_attribute("#label", "inputmode") == "text"


def test_a_stopped_server_changes_nothing_and_undo_works_after_its_restart(page, folder):
    with reviewing(folder) as address:
        person = Person(page, address)
        person.type("7.0\n")
        crop = page.get_attribute("#crop", "src")
    person.press("ArrowDown")
    assert "server has stopped" in person.reads("problem")
    expect(page.locator("#crop")).to_be_visible()
    assert (person.sees, page.get_attribute("#crop", "src")) == (("student b.png, page 1", "102"), crop)
    person.type("103\n")
    person.click("#undo")
    assert labels_in(folder)[1::3] == ["7.0", None, "7"]

    with reviewing(folder):
        person.click("#undo")
        assert (person.sees, person.reads("problem")) == (("q1 a.png, page 1", "7"), "")
        expect(page.locator("#undo")).to_be_disabled()
    assert (labels_in(folder)[1], taught(folder)) == (None, [])


def test_a_files_name_stays_text(page, tmp_path):
    hostile = "<img src=x onerror=alert(1)>.png"
    write_results(tmp_path, mark_sheet(tmp_path, hostile, "101 7 5 12", q1=rejected()))
    with reviewing(tmp_path) as address:
        person = Person(page, address)
        assert hostile in person.reads("where")
        assert hostile in person.reads("pages")


def test_tab_ends_an_entry_and_a_typed_tables_cell(page, tmp_path):
    doubts = {(0, 0): rejected(), (0, 1): rejected()}
    write_results(
        tmp_path, table(tmp_path, "a.png", [["1", "2"]], doubts), page_without_a_table(tmp_path, "b.png")
    )
    with reviewing(tmp_path) as address:
        person = Person(page, address)
        for key in ("7", "Tab", "8", "Enter", "5", "Tab", "6", "Control+Enter"):
            person.press(key)
    assert (workbook_rows(tmp_path), workbook_rows(tmp_path, 1)) == ([(7, 8)], [(5, 6)])


def test_typing_that_is_left_behind_is_reported(page, folder):
    with reviewing(folder) as address:
        person = Person(page, address)
        person.open(2)
        assert person.reads("problem") == ""
        person.type("9")
        person.open(3)
        assert person.reads("problem").startswith("Not saved: you typed 9,")
        person.type("13\n")  # The sum objects.
        person.press("ArrowDown")
        assert person.reads("problem").startswith("Not saved: you typed 13,")
    assert labels_in(folder)[2:4] == ["5", "12"]


def test_a_typed_table_outlives_undo_and_the_tab_asks_before_it_closes(page, tmp_path):
    write_results(tmp_path, page_without_a_table(tmp_path, "a.png"))
    with reviewing(tmp_path) as address:
        person = Person(page, address)
        person.type("Ada; 5")
        person.press("Control+Enter")
        person.press("Control+z")
        assert page.input_value("#rows") == "Ada; 5"
        with page.expect_event("dialog") as question:
            page.close(run_before_unload=True)
        assert question.value.type == "beforeunload"
        question.value.dismiss()


def test_two_numbers_are_joined_only_when_confirmed_again(page, tmp_path):
    write_results(tmp_path, table(tmp_path, "a.png", [["1", "2"]], {(0, 0): rejected(), (0, 1): rejected()}))
    with reviewing(tmp_path) as address:
        person = Person(page, address)
        person.type("12 500\n")
        person.type("7 5\n")
        assert person.reads("problem").startswith("This will be kept as one number, 75.")
    assert labels_in(tmp_path) == ["12500", None]


def test_half_a_mark_in_a_field_of_digits_is_a_number_in_the_workbook(page, tmp_path):
    write_results(
        tmp_path, table(tmp_path, "a.png", [["7"]], {(0, 0): rejected(expects={"grammar": "digits"})})
    )
    with reviewing(tmp_path) as address:
        person = Person(page, address)
        person.type("7,5\n")
        person.press("Enter")
    assert workbook_rows(tmp_path) == [(7.5,)]


def test_a_number_in_no_field_does_not_vanish_with_one_enter(page, tmp_path):
    sheet = mark_sheet(tmp_path, "a.png", "101 7 5 12")
    beside = sheet[1] | {"field": "", "line": 4, "label": None, "reject": "outside"}
    write_results(tmp_path, [*sheet, beside])
    with reviewing(tmp_path) as address:
        person = Person(page, address)
        person.press("Enter")
        assert "the spreadsheets will lack it" in person.reads("problem")
        assert workbook_rows(tmp_path)[1][-1] == "outside"
