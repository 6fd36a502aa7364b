"""The promise on pages, over a sample of each way in which it has been broken."""

from collections import Counter

import pytest

from benchmarks.measurements.table_sets import hard_pages, on_hard_page


@pytest.mark.parametrize("command", ["table", "form"])
def test_no_number_is_accepted_wrong_or_lost(command, data_set):
    data_set("hard-pages")
    pages = {page["file"]: on_hard_page(page, *found) for page, *found in hard_pages(command)}
    assert [file for file, counts in pages.items() if counts["accepted_wrong"] or counts["lost"]] == []
    total = sum(pages.values(), Counter())
    assert total["must_read_accepted"] >= 0.9 * total["must_read"] > 0
