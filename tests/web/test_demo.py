import functools
import subprocess
import threading
import urllib.error
import urllib.request
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from helpers import LENET, SAMPLE, encoded, handwritten, run_lenet
from PIL import Image
from playwright.sync_api import expect

import lenet
from lenet.images.decoding import decode
from lenet.inference.runtime import open_session
from lenet.models.opening import open_model
from lenet.web.demo.probes import probed
from lenet.web.demo.web_runtime import ARCHIVE, runtime_files

SEVEN = [(80, 70), (140, 68), (200, 70), (165, 140), (130, 220)]
TWO = [(85, 95), (110, 62), (160, 58), (190, 95), (165, 150), (85, 220), (205, 218)]
DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.getElementById("pad").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
expect.set_options(timeout=60_000)


@pytest.fixture
def address(web_runtime):
    with subprocess.Popen([LENET, "demo"], stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().strip()
        server.terminate()


def visit(page, address):
    page.goto(address)
    expect(page.locator("#answer")).to_have_text("Draw a digit")
    return page.locator("#answer")


def on_pad(page, points):
    box = page.locator("#pad").bounding_box()
    return [{"x": box["x"] + x, "y": box["y"] + y} for x, y in points]


def draw_with_mouse(page, points):
    first, *others = on_pad(page, points)
    page.mouse.move(**first)
    page.mouse.down()
    for point in others:
        page.mouse.move(**point, steps=4)
    page.mouse.up()


def test_mouse_touch_and_switching_models(page, address):
    answer = visit(page, address)
    draw_with_mouse(page, SEVEN)
    expect(answer).to_have_text("7")
    page.get_by_role("button", name="Clear").click()
    expect(answer).to_have_text("Draw a digit")

    screen = page.context.new_cdp_session(page)
    for at, point in enumerate(on_pad(page, TWO)):
        screen.send(
            "Input.dispatchTouchEvent", {"type": "touchMove" if at else "touchStart", "touchPoints": [point]}
        )
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(answer).to_have_text("2")

    page.get_by_label("Model").select_option("lenet5.mnist-tuned")
    expect(page.locator("figcaption")).to_have_text(["What it saw", "F6 draws", "Code of 2"])
    assert page.locator("#layers b").all_inner_texts() == ["C1", "S2", "C3", "S4", "C5", "F6"]
    assert page.locator("#layers canvas").count() == 6 + 6 + 16 + 16 + 1 + 1


def test_dropped_files_get_the_commands_answer_or_a_reason(page, address):
    answer = visit(page, address)
    page.evaluate(DROP, ["digit.png", list(SAMPLE.read_bytes())])
    expect(answer).to_have_text("7")
    assert page.locator("#reason").inner_text().lower() in lenet.classify(SAMPLE).describe()

    exif = Image.Exif()
    exif[0x0112] = 6
    on_its_side = encoded(handwritten(3).rotate(90), "JPEG", exif=exif)
    for name, content, outcome in (
        ("phone.jpg", on_its_side, "3"),
        ("empty.png", encoded(Image.new("L", (50, 50), 200)), "blank"),
        ("<b>notes.txt", b"no image", "No answer"),
    ):
        page.evaluate(DROP, [name, list(content)])
        expect(answer).to_have_text(outcome)
    expect(page.locator("#reason")).to_contain_text("cannot read <b>notes.txt")


def test_the_static_site_works_from_a_subfolder_of_any_server(page, web_runtime, model_copy, tmp_path):
    assert run_lenet("demo", "-m", model_copy, "-o", tmp_path / "site").returncode == 0
    assert run_lenet("demo", "-o", tmp_path / "site").returncode == 2
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        answer = visit(page, f"http://127.0.0.1:{server.server_port}/site/")
        page.locator("#file").set_input_files(SAMPLE)
        expect(answer).to_have_text("7")
        server.shutdown()


def test_the_server_gives_only_its_own_files_to_its_own_host(address):
    for path, headers, status in (("../site.py", {}, 404), ("", {"Host": "example.org"}, 403)):
        with pytest.raises(urllib.error.HTTPError, match=str(status)):
            urllib.request.urlopen(urllib.request.Request(address + path, headers=headers))


def test_a_runtime_with_a_wrong_hash_is_refused(tmp_path, monkeypatch):
    (tmp_path / ARCHIVE).write_bytes(b"something else")
    monkeypatch.setenv("LENET_DATA", str(tmp_path))
    with pytest.raises(lenet.DataError, match="hash is wrong"):
        runtime_files()


def test_every_model_shows_each_hidden_layer(model_name):
    model = open_model(model_name)
    graph, about = probed(model)
    assert [layer["name"] for layer in about["layers"]] == [layer.name for layer in model.record.layers[:-1]]
    names = ["scores", *(layer["output"] for layer in about["layers"])]
    scores, *states = open_session(graph).run(names, {"image": decode(SAMPLE)})
    assert scores[0] == pytest.approx(list(lenet.classify(SAMPLE, model_name).scores.values()), abs=0.01)
    assert [len(each[0]) for each in states] == [layer["shape"][0] for layer in about["layers"]]
