import json
import re
import socket
import subprocess
import time
import urllib.error
import urllib.request
from io import BytesIO

import pytest
from helpers import LENET, SAMPLE, encoded, handwritten, needs, run_lenet
from PIL import Image, ImageCms, ImageOps
from PIL.PngImagePlugin import PngInfo
from playwright.sync_api import expect

import lenet
from lenet.images.decoding import decode
from lenet.inference.runtime import open_session
from lenet.models.opening import open_model
from lenet.web.demo.probes import probed
from lenet.web.demo.site import site_of
from lenet.web.demo.web_runtime import ARCHIVE, runtime_files

SEVEN = [(80, 70), (140, 68), (200, 70), (165, 140), (130, 220)]
TWO = [(85, 95), (110, 62), (160, 58), (190, 95), (165, 150), (85, 220), (205, 218)]
ZERO = [(140, 60), (100, 80), (85, 140), (100, 200), (140, 220), (180, 200), (195, 140), (180, 80), (140, 60)]
WHAT_IT_SAW = "document.querySelector('#pictures canvas').toDataURL()"
PAD_AS_TEXT = "document.getElementById('pad').toDataURL()"
DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.getElementById("pad").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
DROP_LINK = """() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.setData("text/uri-list", "/seven.png");
    document.getElementById("pad").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
NGINX = """daemon off; master_process off; pid {0}/pid; events {{}}
http {{ include /etc/nginx/mime.types; default_type application/octet-stream; access_log off;
    client_body_temp_path {0}; proxy_temp_path {0}; fastcgi_temp_path {0};
    uwsgi_temp_path {0}; scgi_temp_path {0};
    server {{ listen 127.0.0.1:{1}; root {0}; }} }}"""
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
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
        ("phone.webp", encoded(handwritten(4).rotate(90), "WEBP", exif=exif), "4"),
        ("empty.png", encoded(Image.new("L", (50, 50), 200)), "blank"),
        ("<b>notes.txt", b"no image", "No answer"),
    ):
        page.evaluate(DROP, [name, list(content)])
        expect(answer).to_have_text(outcome)
    expect(page.locator("#reason")).to_contain_text("cannot read <b>notes.txt")

    draw_with_mouse(page, SEVEN)
    expect(answer).to_have_text("7")
    page.evaluate(DROP_LINK)
    expect(page.locator("#reason")).to_contain_text("Save the picture")
    assert page.locator("main canvas").count() == 1  # the pad, and no picture of the last answer


def test_a_tall_1_and_a_17_and_pasted_text(page, address):
    answer = visit(page, address)
    draw_with_mouse(page, [(40, 20), (40, 260)])
    expect(answer).to_have_text("1")
    page.evaluate(
        "document.dispatchEvent(new ClipboardEvent('paste', { clipboardData: new DataTransfer() }))"
    )
    draw_with_mouse(page, [(140, 25), (300, 25), (210, 260)])
    expect(answer).to_have_text("not a digit")
    expect(page.locator("#reason")).to_contain_text("choose lenet5-context.numbers")


def test_two_builds_share_no_models_file_name(web_runtime):
    first, second = (
        {name for name in site_of([each]) if name.startswith("model-")} for each in ("net1", "net2")
    )
    assert len(first) == 2 and first.isdisjoint(second)


def visit_the_reader(page, address):
    answer = visit(page, address)
    page.get_by_label("Model").select_option("lenet5-context.numbers")
    expect(answer).to_have_text("Write a number")
    return answer


def test_it_reads_a_whole_number_and_shows_all_that_it_saw(page, address):
    answer = visit_the_reader(page, address)
    for place, digit in enumerate((SEVEN, TWO, SEVEN)):
        draw_with_mouse(page, [(x / 2 + 75 * place, y / 2 + 50) for x, y in digit])
    expect(answer).to_have_text("727")
    seen = Image.open(BytesIO(urllib.request.urlopen(page.evaluate(WHAT_IT_SAW)).read()))
    _, top, _, bottom = seen.convert("L").point(lambda level: level < 128).getbbox()
    assert (seen.height, top < 8, bottom > 24) == (32, True, True)


@pytest.mark.xfail(strict=True, reason="`numbers` takes a lone straight 1 for a rule")
def test_a_lone_straight_1_is_read(page, address):
    answer = visit_the_reader(page, address)
    draw_with_mouse(page, [(40, 20), (40, 260)])
    expect(page.get_by_text("What it saw")).to_be_visible()
    assert answer.inner_text() == "1"


def test_a_thin_1_that_stands_apart_from_its_7_is_read(page, address):
    answer = visit_the_reader(page, address)
    draw_with_mouse(page, [(40, 20), (40, 260)])
    expect(answer).to_have_text(re.compile("^(1|not sure)$"))
    draw_with_mouse(page, [(200, 25), (360, 25), (270, 260)])
    expect(answer).to_have_text("17")


def test_no_stroke_is_dropped(page, address):
    answer = visit_the_reader(page, address)
    draw_with_mouse(page, [(300 + x / 3, 90 + y / 3) for x, y in SEVEN])
    expect(answer).to_have_text("7")
    draw_with_mouse(page, [(10, 115), (10, 160)])
    expect(answer).to_have_text(re.compile("^(not sure|not one number)$"))


def test_a_struck_out_2000_is_rejected(page, address):
    answer = visit_the_reader(page, address)
    for place, digit in enumerate((TWO, ZERO, ZERO, ZERO)):
        draw_with_mouse(page, [(x / 2 + 75 * place, y / 2 + 50) for x, y in digit])
    expect(answer).to_have_text("2000")
    draw_with_mouse(page, [(30, 124), (340, 116)])
    expect(answer).to_have_text("not a number")


def test_a_photo_gets_the_files_verdict_and_a_whole_page_gets_advice(page, address):
    answer = visit_the_reader(page, address)
    page.locator("#file").set_input_files(SAMPLE)
    expect(answer).to_have_text("7")
    for name in ("table.jpg", "amounts.jpg"):
        page.locator("#clear").click()
        page.locator("#file").set_input_files(SAMPLE.with_name(name))
        expect(page.locator("#reason")).to_contain_text("Crop the photo to one number, or run lenet read")


def test_a_colour_profile_changes_nothing(page, address):
    answer, gamma = visit(page, address), PngInfo()
    gamma.add(b"gAMA", (10_000).to_bytes(4))
    pale = handwritten(4).point(lambda level: 90 + level // 2).convert("RGB")
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    # With its primaries renamed, red and green change places.
    swapped = profile.replace(b"rXYZ", b"....").replace(b"gXYZ", b"rXYZ").replace(b"....", b"gXYZ")
    red_on_green = Image.merge("RGB", (ImageOps.invert(pale.getchannel(0)), *pale.split()[1:]))
    for image, tags in ((pale, {"pnginfo": gamma}), (red_on_green, {"icc_profile": swapped})):
        seen = []
        for content in (encoded(image), encoded(image, **tags)):
            page.locator("#clear").click()
            page.evaluate(DROP, ["digit.png", list(content)])
            expect(page.get_by_text("What it saw")).to_be_visible()
            seen.append((answer.inner_text(), page.evaluate(PAD_AS_TEXT)))
        assert seen[0] == seen[1]


def test_a_file_that_is_no_image_leaves_the_drawing(page, address):
    answer = visit(page, address)
    draw_with_mouse(page, SEVEN)
    expect(answer).to_have_text("7")
    drawn = page.evaluate(PAD_AS_TEXT)
    page.evaluate(DROP, ["notes.txt", list(b"no image")])
    expect(answer).to_have_text("No answer")
    assert page.evaluate(PAD_AS_TEXT) == drawn
    page.get_by_label("Model").select_option("lenet5.mnist-tuned")
    expect(answer).to_have_text("7")


def test_try_again_works_after_the_site_was_built_anew(page, address):
    listed = json.load(urllib.request.urlopen(address + "models.json"))
    stale = [listed[0], listed[2] | {"stem": "model-gone"}]
    page.route("**/models.json", lambda route: route.fulfill(json=stale), times=1)
    page.route("**/model-gone.*", lambda route: route.fulfill(body=""))
    answer = visit(page, address)
    page.get_by_label("Model").select_option(listed[2]["name"])
    expect(answer).to_have_text("Not loaded")
    page.get_by_role("button", name="Try again").click()
    expect(answer).to_have_text("Draw a digit")
    expect(page.get_by_label("Model")).to_have_value(listed[2]["name"])


def test_a_slow_model_never_shows_the_last_ones_answer(page, address):
    answer, held = visit(page, address), []
    draw_with_mouse(page, SEVEN)
    expect(answer).to_have_text("7")
    page.route("**/model-*.onnx", lambda route: held.append(route))
    with page.expect_request("**/model-*.onnx"):
        page.get_by_label("Model").select_option("lenet5.mnist-tuned")
    expect(answer).to_have_text("Loading")
    assert page.locator("#layers canvas").count() == 0
    held[0].continue_()
    expect(page.get_by_text("F6 draws")).to_be_visible()
    expect(answer).to_have_text("7")


@pytest.mark.parametrize(
    ("file", "cause"), [("*.wasm", "runtime is damaged"), ("model-*.json", "was cut off")]
)
def test_a_failed_download_has_a_cause_and_a_retry(page, address, file, cause):
    page.route(f"**/{file}", lambda route: route.fulfill(body="{"), times=1)
    page.goto(address)
    expect(page.locator("#reason")).to_contain_text(cause)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#answer")).to_have_text("Draw a digit")


def test_on_a_small_phone_the_pad_stays_put_and_the_answer_is_in_view(page, address):
    page.set_viewport_size({"width": 320, "height": 568})
    answer = visit(page, address)
    before = page.locator("#pad").bounding_box()
    draw_with_mouse(page, SEVEN)
    expect(answer).to_have_text("7")
    expect(answer).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    page.get_by_label("Model").select_option("lenet5.mnist-tuned")
    expect(page.get_by_text("F6 draws")).to_be_attached()
    assert page.locator("#pad").bounding_box() == before
    assert all(page.locator(control).bounding_box()["height"] >= 44 for control in ("#clear", "#model"))
    page.locator("#clear").tap()
    expect(answer).to_have_text("Draw a digit")


def test_the_static_site_works_from_a_subfolder_of_a_stock_nginx(page, web_runtime, model_copy, tmp_path):
    needs("nginx")
    assert run_lenet("demo", "-m", model_copy, "-o", tmp_path / "site").returncode == 0
    assert run_lenet("demo", "-o", tmp_path / "site").returncode == 2
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "nginx.conf").write_text(NGINX.format(tmp_path, port))
    with subprocess.Popen(["nginx", "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as server:
        try:
            while server.poll() is None and not (tmp_path / "pid").exists():
                time.sleep(0.02)
            answer = visit(page, f"http://127.0.0.1:{port}/site/")
            page.locator("#file").set_input_files(SAMPLE)
            expect(answer).to_have_text("7")
        finally:
            server.terminate()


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
