"""No page ends a run, and composed pages, struck and stamped ones too, give well-formed items."""

import json

import openpyxl
import pytest
from helpers import blank, run_lenet, typed
from paper import bound

import lenet
from lenet.documents.forms.reader import FormReader
from lenet.documents.tables.reader import TableReader
from lenet.documents.workbook import workbook_of
from lenet.images.pdf import Pdf
from lenet.inference.outcome import as_json
from lenet.synthetic.camera.picture import View, picture
from lenet.synthetic.chance import Chance
from lenet.synthetic.lines.alterations import struck_out
from lenet.synthetic.pages import tables
from lenet.synthetic.pages.forms import Design
from lenet.synthetic.pages.scribe import Scribe
from lenet.synthetic.pages.stamps import add_stamp, add_watermark

SEEDS = range(3)


def spoilt(sheet, sources, chance):
    """A scan or a photo of it, with a third of its numbers struck out, two stamps and a watermark."""
    numbers = [item for item in sheet.items if item.writing.text.strip()[:1].isdigit()]
    for item in chance.sample(numbers, -(-len(numbers) // 3)):
        middle, _ = item.writing.middle_and_height()
        sheet.put(struck_out(item.writing, chance), item.left, item.top + middle)
    for add in (add_stamp, add_stamp, add_watermark):
        add(sheet, Scribe(sources, chance), chance)
    return picture(sheet, chance, View.by_a_phone(sheet, chance) if chance.happens(0.5) else None).grey


def well_formed(reader, page):
    """The page's items, once they are checked."""
    items, (height, width) = list(reader.read_many([page])), page.shape
    assert items
    for item in items:
        assert item.error is None
        assert (item.label is None) != (item.reject is None)
        assert item.label in (None, item.best)
        assert 0 <= item.confidence <= 1
        json.dumps(json.loads(as_json(item)), allow_nan=False)
        left, top, right, bottom = item.box or (0, 0, 1, 1)
        assert 0 <= left <= right <= width
        assert 0 <= top <= bottom <= height
    assert list(type(items[0]).rows(items))
    return items


@pytest.mark.parametrize("seed", SEEDS)
def test_any_table_is_read(sources, seed):
    chance = Chance(f"any table {seed}")
    page = spoilt(tables.table(sources[False], chance, rows=4, columns=3).sheet, sources[False], chance)
    facts = chance.choice(({}, {"range": (0, 500)}, {"decimals": 1}))
    well_formed(lenet.Reader(**facts), page)
    assert workbook_of(well_formed(TableReader(words=False, **facts), page))[0]


@pytest.mark.parametrize("seed", SEEDS)
def test_any_form_is_read(sources, seed, tmp_path):
    design = Design.any(sources[False], chance := Chance(f"any form {seed}"))
    template = design.write_template(tmp_path)
    template.write_text(f'turn = 0\nsums = ["field5 = field0 + field1 - field2"]\n{template.read_text()}')
    page = spoilt(design.filled(sources[False], chance)[0], sources[False], chance)
    fields = well_formed(FormReader(template, words=False), page)
    assert [each.field for each in fields if each.field] == [slot.name for slot in design.slots]
    assert workbook_of(fields)[0]


@pytest.mark.parametrize(
    ("owner", "step"), [(Pdf, "page"), (lenet.Reader, "_find")], ids=["drawing", "reading"]
)
def test_an_unforeseen_exception_fails_its_page_alone(owner, step, monkeypatch):
    original, calls = getattr(owner, step), iter(range(99))

    def failing_once(*arguments, **options):
        if next(calls) == 1:
            raise ZeroDivisionError("on\ntwo lines")
        return original(*arguments, **options)

    monkeypatch.setattr(owner, step, failing_once)
    first, second, third = lenet.Reader(threads=1).read_many([bound([typed("472"), blank(), typed("96")])])
    assert (first.label, second.page, third.label) == ("472", 1, "96")
    assert "ZeroDivisionError: on two lines" in second.error


def test_the_hard_tables_make_one_workbook(data_set, tmp_path):
    done = run_lenet("table", data_set("hard-documents") / "tables", "-o", tmp_path / "a.xlsx")
    assert done.returncode in (0, 3)
    assert done.stderr.splitlines()[0].endswith(" 0 not read")
    with_its_own_unit = openpyxl.load_workbook(tmp_path / "a.xlsx")["3 user-unit p1"]
    assert next(with_its_own_unit.values) == (120, 345, 678)
