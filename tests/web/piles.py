"""Small hand-made results to review, with their pictures, and a person who works through them."""

import json
import threading
from contextlib import contextmanager

import openpyxl
from helpers import saved, typed
from PIL import Image, ImageDraw, ImageFont

from lenet.web.review.folder import Review
from lenet.web.review.site import LONGEST_POST, ReviewSite
from lenet.web.server import server_of

FIELDS = ("student", "q1", "q2", "total")
SUM = {"plus": ["q1", "q2"], "minus": [], "wording": "q1 + q2"}
ROSTER = {"101": "Ada", "102": "Ben", "103": "Cleo"}
BOUNCE = 160  # milliseconds, within which the page takes a second press for a slip


def _draw(page, text, region):
    """Writes the text into a box, and returns the box of its ink."""
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(30)
    draw.rectangle(region, None, 40)
    place = region[0] + 15, region[1] + 8
    draw.text(place, text, 20, font)
    return list(draw.textbbox(place, text, font)) if text else region


def _item(source, line, text, region, page, keys):
    """An accepted item, unless `keys` give a reason."""
    item = {"source": source, "model": "m", "label": text, "best": text, "confidence": 0.9, "reject": None}
    item |= {"line": line, "page": 0, "region": region, "box": _draw(page, text, region)} | keys
    return item | {"label": None} if item["reject"] else item


def rejected(reason="ambiguous", **keys):
    return {"reject": reason, **keys}


def mark_sheet(folder, source, written, **keys_by_field):
    """A form with a student number, two marks and their total."""
    (folder / "roster.csv").write_text("id,name\n" + "".join(f"{id},{name}\n" for id, name in ROSTER.items()))
    page, items = Image.new("L", (500, 700), 245), []
    for line, (field, text) in enumerate(zip(FIELDS, written.split(), strict=True)):
        keys = {"field": field, "expects": {"grammar": "decimal"}} | keys_by_field.get(field, {})
        if field == "student":
            name = "" if keys.get("reject") else ROSTER[text]
            keys |= {"expects": {"grammar": "digits", "one_of": "roster.csv"}, "entry": {"name": name}}
        if field == "total":
            keys["sums"] = [SUM]
        items.append(_item(source, line, text, [200, 100 + 150 * line, 400, 150 + 150 * line], page, keys))
    saved(page, folder / source)
    return items


def unaligned_sheet(folder, source, written):
    nothing = rejected("not-this-form", best=None, box=None, region=None)
    return mark_sheet(folder, source, written, **dict.fromkeys(FIELDS, nothing))


def table(folder, source, rows, keys_by_place={}):  # noqa: B006
    page, items = Image.new("L", (600, 400), 245), []
    for row, texts in enumerate(rows):
        for column, text in enumerate(texts):
            keys = {"table": 0, "row": row, "column": column, "expects": {"grammar": "decimal"}}
            keys |= keys_by_place.get((row, column), {})
            region = [50 + 160 * column, 50 + 50 * row, 210 + 160 * column, 100 + 50 * row]
            items.append(_item(source, len(items), text, region, page, keys))
    saved(page, folder / source)
    return items


def page_without_a_table(folder, source):
    saved(typed("5 6"), folder / source)
    return [{"source": source, "model": "m", "reject": "no-table", "line": 0, "page": 0, "table": None}]


def write_results(folder, *pages, name="results.jsonl"):
    (folder / name).write_text("".join(f"{json.dumps(item)}\n" for page in pages for item in page))


def results_in(folder):
    return [json.loads(line) for line in (folder / "checked" / "results.jsonl").read_text().splitlines()]


def labels_in(folder):
    return [item.get("label") for item in results_in(folder)]


def workbook_rows(folder, sheet=0):
    return list(openpyxl.load_workbook(folder / "checked" / "results.xlsx").worksheets[sheet].values)


def taught(folder):
    """The labels for fine-tuning."""
    return [row.split(",")[1] for row in (folder / "checked" / "labels.csv").read_text().split()[1:]]


@contextmanager
def reviewing(folder, *rescans):
    """Serves a review in this process, which starts sooner than the command, and gives its address."""
    review = Review(folder / "results.jsonl", folder / "checked", [folder / name for name in rescans])
    site = ReviewSite(review)
    with server_of(site.find, 0, site.actions, folder / "checked", LONGEST_POST) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


class Person:
    """Works the page as someone who waits for each answer, and looks at it."""

    def __init__(self, page, address):
        self.page = page
        page.goto(address)
        self.wait()

    def wait(self):
        self.page.locator('#panel[aria-busy="false"]').wait_for()

    def press(self, key):
        if key in ("Enter", "Escape"):
            self.page.wait_for_timeout(BOUNCE)
        self.page.keyboard.press(key)
        self.wait()

    def type(self, text):
        self.page.keyboard.type(text)
        self.wait()

    def click(self, selector):
        self.page.click(selector)
        self.wait()

    def open(self, place):
        self.click(f'#sheet [data-place="{place}"]')

    def reads(self, id):
        return self.page.inner_text(f"#{id}").strip()

    @property
    def sees(self):
        """The item's name and file, and the text in the field."""
        return self.reads("where"), self.page.input_value("#label")

    @property
    def pages(self):
        """The last words of each row in the list of pages."""
        return self.page.locator("#pages button > :last-child").all_text_contents()
