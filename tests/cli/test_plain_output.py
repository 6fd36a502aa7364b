import pytest

from lenet import Reading
from lenet_cli.answers import print_plain


def reading(source, line):
    return Reading(source, "numbers", "42", "42", 0.9, line=line, box=(10, 50 * line, 90, 50 * line + 40))


def test_only_a_page_with_several_items_says_where_each_one_is(capsys):
    print_plain(
        [reading("crop.png", 0), reading("page.png", 0), reading("page.png", 1), reading("last.png", 0)]
    )
    assert [line.split(":")[0] for line in capsys.readouterr().out.splitlines()] == [
        "crop.png",
        "page.png, at x 10 y 0",
        "page.png, at x 10 y 50",
        "last.png",
    ]


def test_ctrl_c_loses_no_item_that_was_read(capsys):
    def items():
        yield reading("crop.png", 0)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        print_plain(items())
    assert capsys.readouterr().out.startswith("crop.png: 42")
