"""Takes the README's screenshot of `lenet demo`. It needs Chromium.

python benchmarks/demo_picture.py
"""

import shutil
import threading

from common import DOCS, SAMPLE
from playwright.sync_api import sync_playwright

from lenet.web.demo import site
from lenet.web.server import server_of

if __name__ == "__main__":
    with server_of(site.site_of(["lenet5"]).get, port=0) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1040, "height": 600})
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        page.get_by_text("Draw a digit", exact=True).wait_for()
        page.locator("#file").set_input_files(SAMPLE)
        page.get_by_text("F6 draws").wait_for()
        page.screenshot(path=DOCS / "demo.png", full_page=True)
        server.shutdown()
