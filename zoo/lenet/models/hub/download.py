"""Turns `hf://owner/repo[@revision]` into a checked model folder in the Hub client's cache."""

import logging
import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from lenet.errors import HubError, LenetError, ModelError, UsageError
from lenet.files import sha256, write_atomically
from lenet.models.folder import BINARIES, CONFIG, MAX_FILE_BYTES, NETWORK, read_folder, too_large
from lenet.models.hub.client import Unreachable, check_repository, errors, explained, hub, patiently
from lenet.models.names import HUB_PREFIX
from lenet.models.record import Record, parse_json, record_from

COMMIT = re.compile("[0-9a-f]{40}")
SLOW_SECONDS = 2


class _Corrupted(HubError):
    pass


class _IfSlow(tqdm):  # type: ignore[type-arg]
    def __init__(self, *arguments: Any, **options: Any) -> None:
        options.update(delay=SLOW_SECONDS, leave=False, desc=options.get("desc", "").rpartition("/")[2])
        super().__init__(*arguments, **options)


class Repository:
    def __init__(self, name: str) -> None:
        self.name = name
        repository, at, revision = name.removeprefix(HUB_PREFIX).rstrip("/").partition("@")
        self.id, self.revision = check_repository(repository), revision if at else "main"
        if not re.fullmatch(r"\w[\w./+-]*", self.revision) or ".." in self.revision:
            raise UsageError(f"'{revision}' is not the name of a branch, a tag or a commit")
        # The client moves a branch's own entry before the files are whole, or for its README alone.
        self.ref = self.revision if COMMIT.fullmatch(self.revision) else f"lenet-zoo/{self.revision}"

    def cached(self) -> Path | None:
        with suppress(LenetError, errors.LocalEntryNotFoundError):
            folder = Path(
                hub.snapshot_download(
                    self.id, revision=self.ref, allow_patterns=CONFIG, local_files_only=True
                )
            )
            read_folder(folder)
            return folder
        return None

    def commit_of(self, file: str, revision: str, retry: bool = True) -> str:
        """Asks about a file before any of it is downloaded."""
        url, timeout = hub.hf_hub_url(self.id, file, revision=revision), hub.constants.HF_HUB_DOWNLOAD_TIMEOUT
        with explained(f"download {self.name}"):
            try:
                found = hub.get_hf_file_metadata(url, timeout=timeout, retry_on_errors=retry)
            except errors.EntryNotFoundError:
                raise ModelError(f"{self.name} is not a lenet model: it has no {file}") from None
        if (found.size or 0) > MAX_FILE_BYTES:
            raise too_large(f"{self.name}/{file}")
        if not found.commit_hash or not COMMIT.fullmatch(found.commit_hash):
            raise Unreachable(f"cannot download {self.name}: the answer did not come from a Hub")
        return found.commit_hash

    def _file(self, file: str, commit: str, anew: bool) -> Path:
        get = partial(
            hub.hf_hub_download, self.id, file, revision=commit, force_download=anew, tqdm_class=_IfSlow
        )
        with explained(f"download {self.name}"):
            return Path(patiently(lambda: get(etag_timeout=hub.constants.HF_HUB_DOWNLOAD_TIMEOUT)))

    def _record(self, config: Path) -> Record:
        try:
            record = record_from(parse_json(config.read_bytes()), self.name)
        except (ValueError, RecursionError, OverflowError) as error:
            raise ModelError(
                f"{self.name} is not a lenet model, or its {CONFIG} is damaged ({error})"
            ) from error
        if NETWORK not in record.sha256:
            raise ModelError(f"{self.name} has no weights")
        if foreign := [file for file in record.sha256 if file not in BINARIES]:
            raise ModelError(f"{self.name} is refused: its {CONFIG} names the file {foreign[0]}")
        return record

    def fetch(self, commit: str, anew: bool = False) -> Path:
        config = self._file(CONFIG, commit, anew)
        files = self._record(config).sha256
        for file in files:
            self.commit_of(file, commit)
        for file, expected in files.items():
            if sha256(self._file(file, commit, anew).read_bytes()) != expected:
                raise _Corrupted(f"{self.name}/{file} does not match its SHA-256 in {CONFIG}")
        read_folder(config.parent)
        return config.parent


def download(name: str) -> Path:
    repository = Repository(name)
    kept = repository.cached()
    if kept and COMMIT.fullmatch(repository.revision):
        return kept
    try:
        commit = repository.commit_of(CONFIG, repository.revision, retry=not kept)
        if kept and kept.name == commit:
            return kept
        try:
            folder = repository.fetch(commit)
        except (ModelError, _Corrupted):  # The client would keep a corrupted download for good.
            folder = repository.fetch(commit, anew=True)
    except Unreachable as error:
        if not kept:
            raise HubError(f"{error}; it is not in the cache") from None
        if not hub.constants.HF_HUB_OFFLINE:
            logging.getLogger("lenet").warning(f"{error}; using the cached copy")
        return kept
    if repository.revision != commit:
        write_atomically(folder.parent.parent / "refs" / repository.ref, commit.encode())
    return folder
