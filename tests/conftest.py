import gc
import os
import re
import shutil
from pathlib import Path

import pytest

import lenet
from lenet.data.fonts import find_fonts
from lenet.data.sources import find
from lenet.models.catalogue import shipped_of
from lenet.models.names import shipped_models
from lenet.web.demo.web_runtime import ARCHIVE

# A test may stop its server while the page still asks for a picture.
# Status 422 is how our servers send a message for the person.
HARMLESS_IN_A_PAGE = re.compile("net::ERR_(CONNECTION|EMPTY|SOCKET_NOT_CONNECTED)|status of 422")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that would skip, as CI does")
    parser.addoption(
        "--firefox", action="store_true", help="open the pages in firefox-esr, and not in chromium"
    )


def pytest_collection_finish():
    """Spares the collector PyTorch's modules and the collected tests, which it would search over and over."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"skipping is not allowed: {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def data_set():
    """Gives the path of a data set under LENET_DATA, or skips the test."""

    def path_of(name):
        root = os.environ.get("LENET_DATA")
        if not root or not Path(root, name).exists():
            pytest.skip(f"needs {name} under LENET_DATA")
        return Path(root, name)

    return path_of


@pytest.fixture(scope="session")
def _sources(data_set):
    from lenet.synthetic.glyphs.sources import Sources

    for name in ("swiss-numbers", "bhmsds", "pendigits", "meter-digits"):
        data_set(f"{name}.tar.gz")
    for name in ("mnist", "emnist", "usps"):
        data_set(name)
    try:
        find_fonts()
    except lenet.DataError:
        pytest.skip("needs the fonts that docs/guides/training.md names")
    return {held_out: Sources.load(held_out) for held_out in (False, True)}


@pytest.fixture
def sources(_sources, monkeypatch):
    """The composer's, by whether they are held out. A recipe gets these too, since loading is slow."""
    monkeypatch.setattr(type(_sources[True]), "load", lambda held_out: _sources[held_out])
    return _sources


@pytest.fixture(scope="session")
def digits():
    return lenet.Classifier()


@pytest.fixture(params=shipped_of(lenet.ModelRecord))
def model_name(request):
    return request.param


@pytest.fixture(params=shipped_of(lenet.ReaderRecord))
def reader_name(request):
    return request.param


@pytest.fixture(params=shipped_models())
def any_name(request):
    return request.param


@pytest.fixture
def model_copy(tmp_path):
    return Path(shutil.copytree(shipped_models()["lenet5.mnist-tuned"], tmp_path / "my-model"))


@pytest.fixture(scope="module")  # Playwright holds the thread's event loop, which other modules need.
def browser(pytestconfig):
    is_firefox = pytestconfig.getoption("--firefox")
    # The whole Chromium opens a window of its own for each test, which costs more than a second.
    names = ["firefox-esr"] if is_firefox else ["chromium-headless-shell", "chromium"]
    program = next(filter(shutil.which, names), None) or pytest.skip(f"needs {names[0]} on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        if is_firefox:
            launched = playwright.firefox.launch(executable_path=shutil.which(program), channel="moz-firefox")
        else:
            launched = playwright.chromium.launch(executable_path=shutil.which(program))
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A tab with cookies and storage of its own. An error in it fails the test."""
    context = browser.new_context(has_touch=True, viewport={"width": 1100, "height": 900})
    tab = context.new_page()
    errors = []
    tab.on("pageerror", lambda error: errors.append(error.message))
    tab.on("console", lambda message: message.type == "error" and errors.append(message.text))
    yield tab
    context.close()
    assert [error for error in errors if not HARMLESS_IN_A_PAGE.search(error)] == []


@pytest.fixture(scope="session")
def web_runtime():
    if not find(ARCHIVE):
        pytest.skip("needs onnxruntime-web, which `lenet demo` downloads")
