"""Each command's help, and every example in it."""

import shlex
import shutil
import signal
import subprocess

import pytest
from helpers import LENET, ROOT, heed_ctrl_c, labelled_folder, run_lenet, saved
from paper import blank_form, filled_form, template_in

import lenet
from benchmarks.tools.report_commands import command_reference
from lenet.inference.outcome import as_json
from lenet_cli.help import EXAMPLES
from lenet_cli.main import COMMANDS

SERVERS = ("review", "template", "demo")


@pytest.fixture
def folder(tmp_path):
    """With the files that the examples name."""
    for name in ("digit.png", "amounts.jpg", "table.jpg"):
        shutil.copy(ROOT / "examples" / name, tmp_path)
    labelled_folder(tmp_path / "scans")
    return tmp_path


def test_help_has_examples_and_no_python_types():
    sections = command_reference()["commands"].split("## lenet ")[1:]
    for name, text in zip(COMMANDS, sections, strict=True):
        assert [
            line.strip() for line in text.split("Examples:\n")[1].splitlines()[: len(EXAMPLES[name])]
        ] == [*EXAMPLES[name]]
        assert not set("{}<>") & set(text), name


@pytest.mark.parametrize("example", [example for name in COMMANDS for example in EXAMPLES[name]])
def test_an_example_works(example, folder, request):
    _, command, *words = shlex.split(example)
    if command == "demo":
        request.getfixturevalue("web_runtime")
    elif command == "form":
        template_in(folder)
        saved(filled_form("004637"), folder / "filled.png")
    elif command == "template":
        saved(blank_form(), folder / "blank.png")
    elif command == "review":
        (folder / "results.jsonl").write_text(as_json(lenet.classify(folder / "digit.png", margin=99)) + "\n")
    elif command == "train":
        words += ["--epochs", "1"]

    if command not in SERVERS or "site" in words:
        done = run_lenet(command, *words, cwd=folder)
        assert done.returncode in (0, 3), done.stderr
        assert done.stdout or (folder / words[-1]).exists()
        return
    with subprocess.Popen(
        [LENET, command, *words], cwd=folder, stdout=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c
    ) as server:
        address = server.stdout.readline()
        server.send_signal(signal.SIGINT)
    assert "http://127.0.0.1:" in address
