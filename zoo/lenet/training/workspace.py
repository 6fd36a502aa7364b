"""Where a run keeps what it needs to resume."""

import json
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from lenet.errors import LenetError
from lenet.files import sha256, write_atomically

SETTINGS = "settings.json"


def _warn_of_other_runs(workspace: Path, settings: dict[str, Any]) -> None:
    for path in sorted(workspace.parent.glob(f"*/{SETTINGS}")):
        with suppress(OSError, ValueError):
            theirs = json.loads(path.read_bytes())
            differences = ", ".join(
                f"{key} {theirs.get(key)}, not {settings.get(key)}"
                for key in theirs | settings
                if theirs.get(key) != settings.get(key)
            )
            logging.getLogger("lenet").warning(
                f"starting afresh, because the checkpoint in {path.parent} has {differences}; it stays there"
            )


@contextmanager
def workspace_for(output: Path, settings: dict[str, Any]) -> Iterator[Path]:
    """Named by the settings, so that a run never resumes from another's checkpoint."""
    text = json.dumps(settings, sort_keys=True).encode()
    workspace = Path(f"{output.resolve()}.partial", sha256(text)[:12])
    if not workspace.exists():
        _warn_of_other_runs(workspace, json.loads(text))
    try:
        workspace.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise LenetError(f"cannot write {output}: {error.strerror}") from error
    try:
        write_atomically(workspace / SETTINGS, text)
        yield workspace
        shutil.rmtree(workspace)
    finally:
        with suppress(OSError):  # Each goes only if it holds nothing to resume from.
            if all(path.suffix == ".json" for path in workspace.iterdir()):
                shutil.rmtree(workspace)
        with suppress(OSError):
            workspace.parent.rmdir()
