import csv
import io
import os
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest
from helpers import (
    LENET,
    SAMPLE,
    SAMPLE_LABEL,
    blank,
    encoded,
    handwritten,
    heed_ctrl_c,
    json_lines,
    run_lenet,
    saved,
)
from PIL import Image

import lenet
from lenet_cli.inputs import gather


def test_the_sample_is_read():
    done = run_lenet("classify", SAMPLE)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith(f"{SAMPLE}: {SAMPLE_LABEL} (confidence")


def test_json_has_the_published_keys():
    (item,) = json_lines(run_lenet("classify", SAMPLE, "--json"))
    scores = item.pop("scores")
    second, first = sorted(scores.values())[-2:]
    assert list(scores) == [*"0123456789", "rubbish"]
    assert item == {
        "source": str(SAMPLE),
        "model": "lenet-deep.photos",
        "label": SAMPLE_LABEL,
        "best": SAMPLE_LABEL,
        "confidence": pytest.approx(1, abs=0.05),
        "margin": pytest.approx(first - second, abs=1e-4),
        "reject": None,
        "error": None,
    }


def test_a_rejection_exits_with_3_and_a_failure_outranks_it(tmp_path):
    page = saved(blank(), tmp_path / "blank.png")
    assert run_lenet("classify", SAMPLE, page).returncode == 3
    assert run_lenet("classify", page, tmp_path / "missing.png").returncode == 1
    assert run_lenet("classify", page, "--no-reject").returncode == 0


def test_a_folder_is_searched_in_order_and_stray_files_do_no_harm(tmp_path):
    for digit, name in enumerate(["a.PNG", "b", "sub/c.jpeg", "sub/deep/d.dat", ".hidden/e.png", "._a.png"]):
        saved(handwritten(digit), tmp_path / "scans" / name)
    (tmp_path / "scans" / "notes.txt").write_text("no image")
    os.mkfifo(tmp_path / "scans" / "pipe.png")
    done = run_lenet("classify", "./scans", "--json", cwd=tmp_path)
    assert done.returncode == 0
    assert [(item["source"], item["label"]) for item in json_lines(done)] == [
        ("./scans/a.PNG", "0"),
        ("./scans/b", "1"),
        ("./scans/sub/c.jpeg", "2"),
        ("./scans/sub/deep/d.dat", "3"),
    ]


def test_a_folder_without_images_is_a_failure(tmp_path):
    done = run_lenet("classify", tmp_path)
    assert done.returncode == 1
    assert "no image found" in done.stderr


def test_a_folder_called_digits_is_not_taken_for_the_model(tmp_path):
    saved(handwritten(6), tmp_path / "digits" / "six.png")
    assert (
        json_lines(run_lenet("classify", "digits", "-m", "digits", "--json", cwd=tmp_path))[0]["label"] == "6"
    )


def test_a_name_that_starts_with_a_dash(tmp_path):
    saved(handwritten(6), tmp_path / "-six.png")
    assert run_lenet("classify", "--", "-six.png", cwd=tmp_path).stdout.startswith("-six.png: 6")


def test_standard_input():
    items = json_lines(run_lenet("classify", SAMPLE, "--json", "-", stdin=encoded(handwritten(2))))
    assert [(item["source"], item["label"]) for item in items] == [(str(SAMPLE), SAMPLE_LABEL), ("-", "2")]


def test_only_limits_the_answer():
    (item,) = json_lines(
        run_lenet("classify", "-", "--json", "--only", "1-3,5", "--no-reject", stdin=encoded(handwritten(0)))
    )
    assert item["label"] == max("1235", key=item["scores"].get)


def test_only_widens_the_margin_by_removing_rivals():
    usual, limited = (
        json_lines(run_lenet("classify", SAMPLE, "--json", *flags))[0] for flags in ([], ["--only", "7"])
    )
    assert limited["label"] == "7"
    assert limited["margin"] == pytest.approx(usual["scores"]["7"] - usual["scores"]["rubbish"], abs=1e-4)


def test_file_names_stay_text(tmp_path):
    names = ["=SUM(1,2).png", "red\x1b[31m\n.png", os.fsdecode(b"latin-\xe9.png")]
    for name in names:
        saved(handwritten(1), tmp_path / name)
    shown = ["=SUM(1,2).png", "red\\x1b[31m\\n.png", "latin-\\udce9.png"]
    text = run_lenet("classify", *names, cwd=tmp_path).stdout
    assert [line.split(": ")[0] for line in text.splitlines()] == shown
    rows = list(csv.DictReader(io.StringIO(run_lenet("classify", *names, "--csv", cwd=tmp_path).stdout)))
    assert list(rows[0]) == ["source", "model", "label", "best", "confidence", "margin", "reject", "error"]
    assert [(row["source"], row["label"]) for row in rows] == [
        (name, "1") for name in ("'" + shown[0], *shown[1:])
    ]
    assert [
        item["source"] for item in json_lines(run_lenet("classify", *names, "--json", cwd=tmp_path))
    ] == names


def test_show_draws_a_row_for_each_input(tmp_path):
    heights = []
    for count in (1, 2):
        done = run_lenet("classify", *[SAMPLE] * count, "--show", tmp_path / "shown.png")
        assert (done.returncode, len(done.stdout.splitlines())) == (0, count)
        heights.append(Image.open(tmp_path / "shown.png").height)
    assert heights[1] == 2 * heights[0]


def test_show_never_overwrites_a_users_image(tmp_path):
    path = saved(handwritten(3), tmp_path / "three.png")
    assert run_lenet("classify", "--show", path, SAMPLE).returncode == 2
    assert path.read_bytes() == encoded(handwritten(3))


@pytest.mark.parametrize("ending", ["closed pipe", "Ctrl-C"])
def test_a_long_run_ends_quietly(ending):
    command = [LENET, "classify", "--json", *[SAMPLE.name] * 20_000]
    with subprocess.Popen(
        command, cwd=SAMPLE.parent, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c
    ) as process:
        assert process.stdout.readline()
        if ending == "Ctrl-C":
            process.send_signal(signal.SIGINT)
            assert process.stdout.read().count(b"\n") < 19_000
        process.stdout.close()
        assert process.stderr.read().strip() == b""
        assert process.wait(60) in (130, -signal.SIGINT, -signal.SIGPIPE)


def test_list():
    items = {item["name"]: item for item in json_lines(run_lenet("list", "--json"))}
    lenet5 = items["lenet5.mnist-tuned"]
    assert " ".join(lenet5) == "name architecture parameters connections dataset test_error paper_error path"
    assert (lenet5["parameters"], lenet5["connections"]) == (60_000, 340_908)
    assert lenet.Classifier(lenet5["path"]).name == "lenet5.mnist-tuned"
    assert [word for word in run_lenet("list").stdout.split() if word in items] == list(items)


def test_info_prints_the_layer_table():
    rows = {line.split()[0]: line.split() for line in run_lenet("info", "lenet5").stdout.splitlines() if line}
    assert rows["C3"][-3:] == ["16x10x10", "1,516", "151,600"]
    assert rows["total"] == ["total", "60,000", "340,908"]


def run_main(prelude, *arguments):
    code = f"{prelude}\nfrom lenet_cli.main import main\nmain()"
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    return subprocess.run(
        [sys.executable, "-c", code, *arguments], capture_output=True, text=True, env=environment
    )


def test_classify_imports_nothing_heavy_and_turns_telemetry_off():
    report = """import atexit, os, sys
atexit.register(lambda: print(os.environ["ORT_DISABLE_TELEMETRY"], *sys.modules))"""
    telemetry_off, *modules = run_main(report, "classify", SAMPLE).stdout.splitlines()[1].split()
    assert telemetry_off == "1"
    assert "onnxruntime" in modules
    assert not {
        "torch",
        "onnx",
        "huggingface_hub",
        "cv2",
        "tqdm",
        "rich",
        "pillow_heif",
        "jinja2",
        "chardet",
        "PIL.TiffImagePlugin",
    } & set(modules)


def test_ctrl_c_amid_the_first_imports_gives_no_traceback():
    prelude = """import sys
def press(event, arguments):
    if event == "import" and arguments[0] == "typer":
        raise KeyboardInterrupt
sys.addaudithook(press)"""
    done = run_main(prelude, "list")
    assert (done.returncode, done.stderr) == (130, "")


def test_every_public_name_imports_without_the_extra():
    prelude = "import sys; sys.modules['torch'] = None; from lenet import *"
    assert run_main(prelude, "list").returncode == 0


def test_train_without_the_extra_prints_the_install_command():
    done = run_main("import sys; sys.modules['torch'] = None", "train", "lenet5")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "pip install 'lenet-zoo[train]'" in done.stderr


def in_a_shell(words):
    return subprocess.run(f"'{LENET}' {words}", shell=True, cwd=SAMPLE.parent, capture_output=True, text=True)


@pytest.mark.parametrize(("redirection", "cause"), [(">&-", "closed"), ("> /dev/full", "No space")])
@pytest.mark.parametrize("command", ["list", f"classify {SAMPLE.name} --csv", "--version"])
def test_output_that_cannot_be_written_is_one_line(command, redirection, cause):
    done = in_a_shell(f"{command} {redirection}")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr


def test_closed_standard_error_does_not_spoil_the_results():
    done = in_a_shell(f"classify {SAMPLE.name} missing.png --json 2>&-")
    assert [item["label"] for item in json_lines(done)] == [SAMPLE_LABEL, None]


@pytest.mark.parametrize("words", [["-m", "lenet5"], ["-mlenet5"], ["--model=lenet5"]], ids=str)
def test_each_spelling_of_an_option(words):
    assert json_lines(run_lenet("classify", *words, SAMPLE, "--json"))[0]["model"] == "lenet5.mnist-tuned"


def test_help_and_completion():
    assert (run_lenet().returncode, run_lenet("-h").returncode) == (2, 0)
    assert "--max-error RATE" in run_lenet("classify", "-h").stdout
    asking = {"_LENET_COMPLETE": "complete_bash", "COMP_WORDS": "lenet info lenet4", "COMP_CWORD": "2"}
    assert "lenet4.mnist" in run_lenet(env=os.environ | asking).stdout.split()


def test_csv_is_utf8_whatever_the_code_page(tmp_path):
    saved(handwritten(1), tmp_path / "número-七.png")
    done = run_lenet("classify", ".", "--csv", cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "número-七.png" in done.stdout


def test_wildcards_are_expanded_on_windows(tmp_path, monkeypatch):
    names = [str(saved(handwritten(1), tmp_path / "[a]" / name)) for name in ("1.png", "2.png")]
    monkeypatch.setattr("lenet_cli.inputs.sys", SimpleNamespace(platform="win32"))
    assert gather([str(tmp_path / "[a]" / "*.png"), "*.none"]) == ([*names, "*.none"], False)
