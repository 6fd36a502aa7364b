"""Takes the docs' screenshots of the demo, the template editor and the review page. It needs Chromium.

python -m benchmarks screenshots
"""

import shutil
import threading
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import Page, sync_playwright

import lenet
from benchmarks.common import PICTURES, SAMPLE
from lenet.inference.outcome import as_json
from lenet.web.demo.site import site_of
from lenet.web.editor.site import EditorSite
from lenet.web.review.folder import Review
from lenet.web.review.site import ReviewSite
from lenet.web.server import server_of

CAPTIONS = {
    "student": "Student number",
    "q1": "Question 1",
    "q2": "Question 2",
    "q3": "Question 3",
    "total": "Total",
}
WRITTEN = ("204637", "7", "10", "4", "22")


@contextmanager
def visiting(page: Page, find: Any, actions: Any, picture: str) -> Iterator[None]:
    with server_of(find, 0, actions) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        yield
        page.screenshot(path=PICTURES / f"{picture}.png", full_page=True)
        server.shutdown()


def draw_mark_sheets() -> None:
    draw, font = ImageDraw.Draw(sheet := Image.new("L", (900, 760), 250)), ImageFont.load_default
    draw.text((80, 50), "Class 4b, spring test", 20, font(46))
    draw.text((80, 690), "Please hand this sheet in by Friday", 20, font(26))
    for row, caption in enumerate(CAPTIONS.values()):
        draw.text((80, 170 + 105 * row), caption, 20, font(30))
        draw.rectangle((400, 150 + 105 * row, 600 if row else 740, 220 + 105 * row), None, 30, 2)
    sheet.save("blank.png")
    for row, text in enumerate(WRITTEN):
        draw.text((440, 162 + 105 * row), text, 40, font(42))
    sheet.save("filled.png")
    Path("roster.csv").write_text("id,name\n204637,Ada\n")


def fill_in_the_editor(page: Page) -> None:
    for row, name in enumerate(CAPTIONS):
        page.locator("#fields button").nth(row).click()
        facts = (
            {"one_of": "roster.csv"} if not row else {"low": "0", "high": "30" if name == "total" else "10"}
        )
        for control, text in ({"name": name} | facts).items():
            page.fill(f"#{control}", text)
    page.fill("#sums", "total = q1 + q2 + q3")
    page.click("#save")
    page.get_by_text("comes to 21").wait_for()


def main() -> None:
    with sync_playwright() as playwright, TemporaryDirectory() as folder, chdir(folder):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1040, "height": 600})
        with visiting(page, site_of(["lenet5"]).get, {}, "demo"):
            page.get_by_text("Draw a digit", exact=True).wait_for()
            page.locator("#file").set_input_files(SAMPLE)
            page.get_by_text("F6 draws").wait_for()
        draw_mark_sheets()
        editor = EditorSite(Path("blank.png"), Path("form.toml"), "numbers", Path("filled.png"))
        with visiting(page, editor.find, editor.actions, "editor"):
            fill_in_the_editor(page)
        Path("results.jsonl").write_text("\n".join(map(as_json, lenet.read_form("filled.png", "form.toml"))))
        review = ReviewSite(Review(Path("results.jsonl"), Path("checked")))
        with visiting(page, review.find, review.actions, "review"):
            page.locator("#sheet .current").wait_for()
            page.wait_for_load_state("networkidle")


if __name__ == "__main__":
    main()
