"""Turns `hf://owner/repo[@revision]` into a checked model folder in the cache."""

import logging
import re
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from lenet.errors import HubError, LenetError, ModelError, UsageError
from lenet.files import sha256, write_atomically
from lenet.models.folder import (
    BINARIES,
    CONFIG,
    MAX_FILE_BYTES,
    NETWORK,
    TORCH_WEIGHTS,
    read_folder,
    too_large,
)
from lenet.models.hub.client import Unreachable, check_repository, errors, explained, hub, patiently
from lenet.models.names import HUB_PREFIX
from lenet.models.record import Record, parse_json, record_from
from lenet.models.saving import record_files, write_folder
from lenet.models.vetting import vet

COMMIT = re.compile("[0-9a-f]{40}")


class Repository:
    def __init__(self, name: str) -> None:
        self.name = name
        repository, at, revision = name.removeprefix(HUB_PREFIX).rstrip("/").partition("@")
        self.id, self.revision = check_repository(repository), revision if at else "main"
        if not re.fullmatch(r"\w[\w./+-]*", self.revision) or ".." in self.revision:
            raise UsageError(f"'{revision}' is not the name of a branch, a tag or a commit")
        # Apart from the client's own cache, which would keep a corrupted download for good.
        self.cache = hub.cached_assets_path("lenet-zoo", *self.id.split("/"))
        self.last_seen = self.cache / f"revision-{sha256(self.revision.encode())[:16]}"

    def cached(self, commit: str) -> Path | None:
        with suppress(LenetError):
            if COMMIT.fullmatch(commit) and (self.cache / commit).is_dir():
                read_folder(self.cache / commit)
                return self.cache / commit
        return None

    def commit_of(self, file: str, revision: str) -> str:
        """Asks about a file before any of it is downloaded."""
        with explained(f"download {self.name}"):
            try:
                url, timeout = (
                    hub.hf_hub_url(self.id, file, revision=revision),
                    hub.constants.HF_HUB_DOWNLOAD_TIMEOUT,
                )
                found = patiently(lambda: hub.get_hf_file_metadata(url, timeout=timeout))
            except errors.EntryNotFoundError:
                raise ModelError(f"{self.name} is not a lenet model: it has no {file}") from None
        if (found.size or 0) > MAX_FILE_BYTES:
            raise too_large(f"{self.name}/{file}")
        if not found.commit_hash or not COMMIT.fullmatch(found.commit_hash):
            raise Unreachable(f"cannot download {self.name}: the answer did not come from a Hub")
        return found.commit_hash

    def read(self, file: str, commit: str) -> bytes:
        with TemporaryDirectory() as scratch, explained(f"download {self.name}"):
            timeout = hub.constants.HF_HUB_DOWNLOAD_TIMEOUT
            fetch = partial(
                hub.hf_hub_download, self.id, file, revision=commit, cache_dir=scratch, etag_timeout=timeout
            )
            return Path(patiently(fetch)).read_bytes()

    def record(self, commit: str) -> Record:
        try:
            record = record_from(parse_json(self.read(CONFIG, commit)), self.name)
        except (ValueError, RecursionError, OverflowError) as error:
            raise ModelError(
                f"{self.name} is not a lenet model, or its {CONFIG} is damaged ({error})"
            ) from error
        if NETWORK not in record.sha256:
            raise ModelError(f"{self.name} has no weights")
        if foreign := [file for file in record.sha256 if file not in BINARIES]:
            raise ModelError(f"{self.name} is refused: its {CONFIG} names the file {foreign[0]}")
        return record

    def fetch(self, commit: str) -> Path:
        record = self.record(commit)
        for file in record.sha256:
            self.commit_of(file, commit)
        files = record_files(record)
        for file, expected in record.sha256.items():
            files[file] = self.read(file, commit)
            if sha256(files[file]) != expected:
                raise HubError(f"{self.name}/{file} does not match its SHA-256 in {CONFIG}; nothing was kept")
            if file != TORCH_WEIGHTS:
                vet(files[file], f"{self.name}/{file}")
        if not self.cached(commit):
            shutil.rmtree(self.cache / commit, ignore_errors=True)
            try:
                write_folder(self.cache / commit, files)
            except LenetError:
                if not self.cached(commit):  # Else another process was quicker.
                    raise
        return self.cache / commit


def download(name: str) -> Path:
    repository = Repository(name)
    if pinned := repository.cached(repository.revision):
        return pinned
    try:
        commit = repository.commit_of(CONFIG, repository.revision)
        folder = repository.cached(commit) or repository.fetch(commit)
    except Unreachable as error:
        if not (
            repository.last_seen.exists() and (kept := repository.cached(repository.last_seen.read_text()))
        ):
            raise HubError(f"{error}; it is not in the cache") from None
        if not hub.constants.HF_HUB_OFFLINE:
            logging.getLogger("lenet").warning(f"{error}; using the cached copy")
        return kept
    write_atomically(repository.last_seen, commit.encode())
    return folder
