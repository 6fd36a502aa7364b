"""Writes whole model folders."""

import logging
import os
import shutil
from dataclasses import replace
from pathlib import Path

from lenet.errors import LenetError, ModelError, UsageError
from lenet.files import (
    aside_of,
    copy_permissions,
    exchange,
    link_or_copy,
    require_writable,
    sha256,
    temporary_beside,
    write_atomically,
    write_new,
)
from lenet.models.card import render_card
from lenet.models.folder import (
    CARD,
    CONFIG,
    FOLDER_FILES,
    HELPERS,
    LITERT_FILE,
    TORCH_WEIGHTS,
    read_limited,
    read_record,
)
from lenet.models.record import Record


def _is_free(folder: Path) -> bool:
    return not os.path.exists(folder) or (folder.is_dir() and next(folder.iterdir(), None) is None)


def require_free(folder: Path) -> None:
    if not _is_free(folder):
        raise UsageError(f"{folder} already exists; remove it or choose another folder")
    require_writable(folder)


def require_replaceable(folder: Path) -> None:
    if not _is_free(folder):
        try:
            read_record(folder)
        except ModelError as error:
            raise UsageError(
                f"{folder} already exists and is no model that this release can open; choose another folder"
            ) from error
    for path in (folder, *(folder / name for name in FOLDER_FILES)):
        require_writable(path)


def record_files(record: Record) -> dict[str, bytes]:
    return {CONFIG: record.to_json().encode(), CARD: render_card(record).encode()}


def model_files(record: Record, binaries: dict[str, bytes]) -> dict[str, bytes]:
    hashes = {name: sha256(content) for name, content in binaries.items()}
    return binaries | record_files(replace(record, sha256=hashes))


def _own_files(folder: Path) -> set[str]:
    """A file that only has the name of an optional one is the user's."""
    listed = read_record(folder).sha256 if os.path.exists(folder / CONFIG) else {}
    return {name for name in FOLDER_FILES if name in listed or name not in (*HELPERS, LITERT_FILE)}


def _edited_card(folder: Path) -> dict[str, bytes]:
    """Under a name of its own, since the new card takes its place."""
    if not os.path.isfile(folder / CARD):
        return {}
    card = read_limited(folder / CARD)
    name = f"README.{sha256(card)[:8]}.md"
    if card == render_card(read_record(folder)).encode() or os.path.lexists(folder / name):
        return {}
    logging.getLogger("lenet").warning(
        f"{folder / CARD} differs from its generated text, and is kept as {name}"
    )
    return {name: card}


def write_folder(folder: Path, files: dict[str, bytes], replace_model: bool = False) -> None:
    """The folder changes whole or not at all. Whatever else the user keeps in a replaced model stays."""
    (require_replaceable if replace_model else require_free)(folder)
    if os.path.exists(folder / TORCH_WEIGHTS) and TORCH_WEIGHTS not in files:
        raise UsageError(
            f"this model has no PyTorch weights to replace those in {folder}; choose a new folder"
        )
    target = folder.resolve()
    try:
        files = files | _edited_card(folder)
        with temporary_beside(target) as staged:
            staged.mkdir()
            copy_permissions(target, staged)
            for name, content in files.items():
                write_new(staged / name, content, like=target / name)
            if target.exists():
                _swap_in(staged, target, {*files, *_own_files(target)})
            else:
                staged.rename(target)
    except (OSError, LenetError) as error:
        cause = error.__cause__ or error
        raise LenetError(f"cannot write {folder}: {getattr(cause, 'strerror', None) or cause}") from error


def _replace_each(staged: Path, target: Path, names: set[str]) -> None:
    """A kill among these steps leaves the old model whole beside its folder."""
    aside = aside_of(target)
    aside.mkdir()
    copy_permissions(target, aside)
    for name in FOLDER_FILES:
        if os.path.exists(target / name):
            link_or_copy(target / name, aside / name)
    for name in names:
        if os.path.exists(staged / name):
            write_atomically(target / name, (staged / name).read_bytes())
        else:
            (target / name).unlink(missing_ok=True)
    shutil.rmtree(aside)


def _swap_in(staged: Path, target: Path, names: set[str]) -> None:
    shutil.copytree(
        target,
        staged,
        symlinks=True,
        ignore=lambda folder, _: names if Path(folder) == target else (),
        copy_function=link_or_copy,
        dirs_exist_ok=True,
    )
    is_in_use = Path.cwd().is_relative_to(target)
    try:
        exchange(staged, target)
    except OSError:  # Windows renames no folder that a shell stands in, and no system a mount point.
        return _replace_each(staged, target, names)
    if is_in_use:  # The user's shell stands in the old folder, so that one must become the new one.
        for name in names:
            (staged / name).unlink(missing_ok=True)
            if os.path.exists(target / name):
                link_or_copy(target / name, staged / name)
        exchange(staged, target)
