"""`lenet pull` and `lenet publish`."""

import logging
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lenet.api.exporting import ready_litert
from lenet.errors import HubError, UsageError
from lenet.export.exported import Options, exported
from lenet.models.folder import CARD, FIELD_LOCATOR, LITERT_FILE, ONE_FILE, read_limited
from lenet.models.model import ModelName
from lenet.models.names import HUB_PREFIX, WEIGHTS
from lenet.models.opening import locate, read_binaries
from lenet.models.record import ReaderRecord
from lenet.models.saving import model_files, require_replaceable, write_folder


@dataclass(frozen=True)
class Publication:
    repository: str
    files: dict[str, int]  # each one's size in bytes
    commit: str | None  # None after a dry run


def _all_files(model: ModelName, source: Path) -> dict[str, bytes]:
    """With all that the model borrows from this release, and its files for deploying."""
    record, binaries = read_binaries(source)
    if isinstance(record, ReaderRecord) and FIELD_LOCATOR not in binaries:
        binaries[FIELD_LOCATOR] = (WEIGHTS / FIELD_LOCATOR).read_bytes()
    if litert := ready_litert(model, source, record):
        binaries[LITERT_FILE] = litert
    files = model_files(record, binaries)
    with suppress(UsageError):  # Some models have no such file.
        files[ONE_FILE] = exported(source, Options(image_input=True))
    return files


def pull(model: ModelName, output: str | os.PathLike[str] | None = None) -> Path:
    """Copy or download a model, with every hash checked, into `output`; by default a folder of its name."""
    if output is not None:
        require_replaceable(Path(output))
    source = locate(model)
    # The name is the user's word for a repository, never one that a downloaded record chose.
    on_hub = re.match(f"{HUB_PREFIX}[^/]+/([^/@]+)", str(model))
    name = on_hub[1] if on_hub else source.resolve().name.removesuffix(".onnx")
    folder = Path(name if output is None else output)
    write_folder(folder, _all_files(model, source), replace_model=output is not None)
    return folder


def publish(
    model: ModelName, repository: str, *, private: bool = False, dry_run: bool = False
) -> Publication:
    """Upload a model as one commit, and create its repository if need be."""
    from lenet.models.hub.client import LOG_IN, check_repository, explained, hub, patiently, validate_card

    source = locate(model)
    repository = check_repository(re.sub("^hf://", "", repository))
    files = _all_files(model, source)
    if os.path.isfile(source / CARD) and read_limited(source / CARD) != files[CARD]:
        logging.getLogger("lenet").warning(
            f"the card is written anew from config.json, and differs from {source / CARD}"
        )
    sizes = {name: len(files[name]) for name in sorted(files)}
    if dry_run:
        return Publication(repository, sizes, None)
    with explained(f"publish to {repository}"):
        if not hub.get_token():
            raise HubError(f"publishing needs a token with write access; {LOG_IN}")
        api = hub.HfApi()
        validate_card(files[CARD].decode())  # First, or a refusal would leave an empty repository.
        patiently(lambda: api.create_repo(repository, private=private or None, exist_ok=True))
        if private and not patiently(lambda: api.model_info(repository)).private:
            raise HubError(f"{repository} exists and is public; make it private in its settings first")
        operations = [hub.CommitOperationAdd(name, content) for name, content in files.items()]
        commit = patiently(
            lambda: api.create_commit(repository, operations, commit_message="Publish a lenet-zoo model")
        )
    return Publication(repository, sizes, commit.oid)
