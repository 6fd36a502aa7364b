"""The real client against a loopback server."""

import json
import os
import re
import subprocess
import sys

import pytest
from fake_hub import TOKEN, FakeHub
from helpers import ROOT, SAMPLE, SAMPLE_LABEL, json_lines, with_network
from huggingface_hub import ModelCard

import lenet
from lenet.models.folder import MAX_FILE_BYTES
from lenet.models.names import shipped_models

# The command, without the client's waits between retries.
IMPATIENT = "import time; time.sleep = lambda seconds: None; from lenet_cli.main import main; main()"
REMOTE = "hf://me/digits"
PUBLISHED = [
    "README.md",
    "config.json",
    "frontend.onnx",
    "model.image-input.onnx",
    "model.onnx",
    "model.safetensors",
]


@pytest.fixture
def hub():
    with FakeHub() as server:
        yield server
        server.shutdown()


@pytest.fixture
def run(hub, tmp_path):
    def run_against_hub(*arguments, program=IMPATIENT, **variables):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        environment |= {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path / "home"), "HF_TOKEN": TOKEN}
        environment |= {"HF_HUB_DISABLE_XET": "1", "NO_PROXY": "127.0.0.1", **variables}
        command = [sys.executable, "-c", program, *map(str, arguments)]
        done = subprocess.run(
            command, env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=120
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert TOKEN[3:] not in done.stdout + done.stderr
        return done

    return run_against_hub


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def assert_fails(done, cause):
    """With one line, after any that say what it is waiting for."""
    messages = [line for line in done.stderr.splitlines() if "; trying again in " not in line]
    assert (done.returncode, len(messages)) == (1, 1), done.stderr
    assert cause in messages[0]


@pytest.mark.parametrize("use_lfs", [False, True])
def test_a_published_model_is_one_commit_and_comes_back_whole(hub, run, model_copy, tmp_path, use_lfs):
    hub.use_lfs = use_lfs
    (model_copy / "private notes.txt").write_text("not for the Hub")
    published = run("publish", model_copy, "--repo", "me/digits")
    ((commit, files),) = hub.repositories["me/digits"].items()
    assert (published.stdout, published.stderr) == (f"{REMOTE}@{commit}\n", "")
    assert sorted(files) == PUBLISHED
    assert len(hub.blobs) == 4 * use_lfs
    assert run("pull", REMOTE).stdout == "digits\n"
    assert files_of(tmp_path / "digits") == files
    assert files_of(shipped_models()["lenet5.mnist-tuned"]).items() < files.items()
    assert json_lines(run("classify", SAMPLE, "-m", REMOTE, "--json"))[0]["best"] == SAMPLE_LABEL
    assert sorted(hub.downloaded()) == ["config.json", "frontend.onnx", "model.onnx", "model.safetensors"]


def test_a_card_has_its_licence_data_sets_and_results():
    data = ModelCard.load(shipped_models()["lenet5.mnist"] / "README.md").data
    first = data.eval_results[0]
    assert (data.license, data.datasets, first.dataset_type) == ("mit", ["ylecun/mnist"], "ylecun/mnist")
    assert first.metric_value == pytest.approx(1 - lenet.model_info("lenet5.mnist").test_error)


def test_a_dry_run_lists_the_files_and_sends_nothing(hub, run):
    done = run("publish", "digits", "--repo", "me/digits", "--dry-run", HF_TOKEN="")
    assert [line.split()[0] for line in done.stdout.splitlines()[1:]] == PUBLISHED
    assert (done.returncode, hub.requests) == (0, [])


def test_one_command_publishes_the_zoo(hub, run):
    assert run("publish", "--zoo", "me", "--private").returncode == 0
    assert set(hub.repositories) == hub.private == {f"me/{name}" for name in shipped_models()}


def test_a_private_model_never_goes_to_a_public_repository(hub, run):
    hub.repositories["me/digits"] = {}
    assert_fails(run("publish", "net5", "--repo", "me/digits", "--private"), "is public")
    assert hub.repositories["me/digits"] == {}


@pytest.mark.parametrize(
    ("token", "faults", "cause"),
    [
        ("", {}, "needs a token"),
        ("hf_expired", {}, "(401)"),
        (f"{TOKEN}\x7fé", {}, "cannot publish"),
        (TOKEN, {"POST": 403}, "(403)"),
        (TOKEN, {"POST .*/preupload": 404}, "(404)"),
        (TOKEN, {"POST .*/commit": 400}, "refused ***"),
        (TOKEN, {"POST .*/commit": 429}, "(429)"),
        (TOKEN, {"PUT": 503}, "(503)"),
        (TOKEN, {"PUT": "drop"}, "the transfer failed"),
    ],
    ids=range(9),
)
def test_a_failed_upload_is_one_line_and_no_commit(hub, run, token, faults, cause):
    hub.faults, hub.use_lfs = faults, True
    assert_fails(run("publish", "net5", "--repo", "me/digits", HF_TOKEN=token), cause)
    assert not hub.repositories.get("me/digits")


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ({"HEAD": 401}, "(401)"),
        ({"HEAD": 404}, "(404)"),
        ({"HEAD": 429}, "(429)"),
        ({"GET .*onnx": 500}, "(500)"),
        ({"GET .*onnx": "drop"}, "the transfer failed"),
        ({"GET .*safetensors": "corrupt"}, "does not match its SHA-256"),
    ],
)
def test_a_failed_download_leaves_nothing_and_the_next_one_works(
    hub, run, model_copy, tmp_path, faults, cause
):
    hub.commit("me/digits", files_of(model_copy))
    hub.faults = faults
    assert_fails(run("pull", REMOTE, "-o", "pulled"), cause)
    assert not (tmp_path / "pulled").exists()
    hub.faults = {}
    assert run("pull", REMOTE, "-o", "pulled").returncode == 0


def test_revisions_and_working_offline(hub, run):
    def name_of(model, **variables):
        return run("info", model, **variables).stdout.partition(":")[0]

    first = hub.commit("me/digits", files_of(shipped_models()["net4.usps320"]))
    assert_fails(run("info", REMOTE, HF_HUB_OFFLINE="1"), "not in the cache")
    assert name_of(REMOTE) == "net4.usps320"
    hub.commit("me/digits", files_of(shipped_models()["net5.usps320"]))
    run(program="import huggingface_hub as hub; hub.hf_hub_download('me/digits', 'README.md')")
    hub.faults = {"GET .*onnx": 503}
    assert name_of(REMOTE) == "net4.usps320"
    hub.faults = {}
    assert name_of(REMOTE) == "net5.usps320"
    assert_fails(run("info", f"{REMOTE}@v9"), "no such revision")
    hub.requests.clear()
    assert (name_of(f"{REMOTE}@{first}"), name_of(REMOTE, HF_HUB_OFFLINE="1")) == (
        "net4.usps320",
        "net5.usps320",
    )
    assert hub.requests == []
    hub.faults = {"HEAD": "drop"}
    assert "using the cached copy" in run("pull", REMOTE).stderr


def edited_config(files, **fields):
    return files | {"config.json": json.dumps(json.loads(files["config.json"]) | fields).encode()}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda files: files | {"config.json": b'{"architecture": "resnet18"}'}, "not a lenet model"),
        (lambda files: {"model.onnx": files["model.onnx"]}, "not a lenet model"),
        (lambda files: edited_config(files, format_version=2), "upgrade lenet-zoo"),
        (lambda files: edited_config(files, sha256={"model.onnx": "0", "../../x": "0"}), "names the file"),
        (lambda files: files | {"model.safetensors": bytes(MAX_FILE_BYTES + 1)}, "limit of 50 MB"),
    ],
)
def test_a_foreign_repository_is_refused_before_its_weights_are_downloaded(
    hub, run, model_copy, change, cause
):
    hub.commit("me/digits", change(files_of(model_copy)))
    assert_fails(run("pull", REMOTE), cause)
    assert set(hub.downloaded()) <= {"config.json"}


def test_a_downloaded_graph_may_not_loop(hub, run, model_copy):
    with_network(model_copy, lambda graph: setattr(graph.graph.node[0], "op_type", "Loop"))
    hub.commit("me/digits", files_of(model_copy))
    assert_fails(run("pull", REMOTE), "the operator Loop")


@pytest.mark.parametrize(
    "name", ["hf://me", "hf://../x", "hf://me/a/b", "hf://me/digits@", "hf://me/digits@../x"]
)
def test_a_wrong_name_is_wrong_usage(hub, run, name):
    assert (run("pull", name).returncode, hub.requests) == (2, [])


@pytest.fixture
def run_into(hub, run, model_copy):
    """Runs the command that makes a request, with a fault in that request."""

    def run_with_fault(step, fault):
        if "POST" not in step:
            hub.commit("me/digits", files_of(model_copy))
        hub.faults = {step: fault}
        return run("publish", "net5", "--repo", "me/digits") if "POST" in step else run("pull", REMOTE)

    return run_with_fault


@pytest.mark.parametrize("step", ["POST /api/repos", "POST .*/commit", "HEAD", "GET .*onnx"])
@pytest.mark.parametrize(("fault", "wait"), [(429, ""), (503, ""), ("limited", "241 s")])
def test_a_busy_hub_is_asked_again_after_the_wait_that_it_names(hub, run_into, step, fault, wait):
    hub.faults_left = 1
    done = run_into(step, fault)
    assert (done.returncode, f"trying again in {wait}" in done.stderr) == (0, True)
    assert "model.onnx" in list(hub.repositories["me/digits"].values())[-1]


@pytest.mark.parametrize("step", ["POST /api/validate", "POST .*/commit", "HEAD", "GET .*onnx"])
def test_a_gateways_page_is_one_line(run_into, step):
    done = run_into(step, "gateway")
    assert_fails(done, "the Hub has a fault (502)")
    assert "html" not in done.stderr


def test_a_slow_download_shows_its_progress(hub, run, model_copy):
    hub.commit("me/digits", files_of(model_copy))
    hub.faults = {"GET .*model.onnx": "slow"}
    done = run("pull", REMOTE)
    assert (done.returncode, set(re.findall(r"(\S+): +\d+%", done.stderr))) == (0, {"model.onnx"})


def test_a_reader_and_a_litert_file_come_back_whole(hub, run, tmp_path):
    for name in ("numbers", "digits-tiny"):
        run("publish", name, "--repo", f"me/{name}")
        assert run("pull", f"hf://me/{name}@main").stdout == f"{name}\n"
        assert [files_of(tmp_path / name)] == list(hub.repositories[f"me/{name}"].values())


def test_a_gated_repository_is_named_as_such(hub, run):
    hub.faults = {"HEAD": "gated"}
    assert_fails(run("pull", REMOTE), "is gated")


def test_a_refused_card_leaves_no_repository(hub, run):
    hub.faults = {"POST /api/validate-yaml": 400}
    assert_fails(run("publish", "net5", "--repo", "me/digits"), "refuses the card")
    assert hub.repositories == {}


def test_a_server_that_hangs_up_amid_an_upload_gets_a_message(hub, run):
    hub.faults = {"POST .*/commit": "hang up"}
    assert_fails(run("publish", "numbers", "--repo", "me/digits"), "cannot publish")


def test_the_users_timeout_applies(hub, run, model_copy):
    hub.commit("me/digits", files_of(model_copy))
    hub.faults = {"HEAD": "stall"}
    assert_fails(run("pull", REMOTE, HF_HUB_DOWNLOAD_TIMEOUT="1"), "timed out")


def test_the_tutorial_goes_from_pytorch_to_the_hub(run, hub, data_set, tmp_path):
    data_set("mnist")
    blocks = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "guides" / "tutorial.md").read_text(), re.DOTALL
    )
    done = run(program="\n".join(blocks))
    assert done.returncode == 0, done.stderr
    assert float(done.stdout) < 0.06
    assert json_lines(run("classify", SAMPLE, "-m", "hf://you/my-lenet", "--json"))[0]["best"] == SAMPLE_LABEL
    assert lenet.evaluate(tmp_path / "my-lenet", "mnist").error == pytest.approx(float(done.stdout))
