"""A model names the commit, the data and the models that trained it."""

import subprocess

import pytest
from helpers import ROOT

import lenet
from lenet.training import provenance


def git(folder, *words):
    identity = "-c", "user.name=a", "-c", "user.email=a@example.org"
    return subprocess.check_output(["git", *identity, *words], cwd=folder, text=True).strip()


def test_a_shipped_model_names_a_commit_of_this_repository(any_name):
    training = lenet.model_info(any_name).training
    assert training.data
    assert training.commit
    if not (ROOT / ".git").exists() or git(ROOT, "rev-parse", "--is-shallow-repository") == "true":
        pytest.skip("needs the repository's history")
    assert git(ROOT, "merge-base", training.commit, "HEAD") == training.commit


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    (tmp_path / "zoo" / "lenet").mkdir(parents=True)
    (tmp_path / "zoo" / "lenet" / "__init__.py").touch()
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "First"]):
        git(tmp_path, *words)
    monkeypatch.setattr(provenance, "CHECKOUT", tmp_path)
    return tmp_path


def test_a_run_records_its_commit_and_its_data(checkout, data_set):
    data_set("usps")
    training = lenet.model_info(lenet.train("net1", checkout / "model", epochs=1)).training
    assert training.commit == git(checkout, "rev-parse", "HEAD")
    assert sorted(training.data) == ["usps/zip.test.gz", "usps/zip.train.gz"]


def test_changed_code_names_no_commit(checkout):
    assert provenance.commit_of_run(checkout / "resumed")
    git(checkout, "commit", "-qm", "Second", "--allow-empty")
    assert provenance.commit_of_run(checkout / "resumed") is None
    (checkout / "zoo" / "new.py").touch()
    assert provenance.commit_of_run(checkout / "dirty") is None


def test_a_copy_that_is_installed_in_another_repository_names_no_commit(checkout, monkeypatch):
    (installed := checkout / ".venv" / "lib").mkdir(parents=True)
    monkeypatch.setattr(provenance, "CHECKOUT", installed)
    assert provenance.commit_of_run(checkout / "run") is None
