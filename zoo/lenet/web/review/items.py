"""The JSON lines that a command printed, as its own kind of item."""

import json
from pathlib import Path
from typing import Any

import msgspec

from lenet.classifying.result import Result
from lenet.documents.results import Cell, Field
from lenet.errors import DataError
from lenet.reading.result import Reading

Item = Result | Reading
MAX_BYTES = 200_000_000
KINDS: dict[str, type[Item]] = {"field": Field, "table": Cell, "line": Reading}  # by the key that tells each


def load_items(path: Path) -> list[tuple[Item, dict[str, Any]]]:
    """Each with its line's object, which may hold keys that the user added."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise DataError(f"cannot read {path}: {error.strerror}") from error
    if len(content) > MAX_BYTES:
        raise DataError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB; split it")
    try:
        lines = content.decode("utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise DataError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    items: list[tuple[Item, dict[str, Any]]] = []
    for number, line in ((number, line) for number, line in enumerate(lines, 1) if line.strip()):
        try:
            keys = msgspec.convert(json.loads(line), dict[str, Any])
            item = msgspec.convert(keys, next((kind for key, kind in KINDS.items() if key in keys), Result))
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise DataError(f"{path}, line {number}: this is not what --json prints ({error})") from error
        if items and type(item) is not type(items[0][0]):
            raise DataError(f"{path}, line {number}: another command printed this; review each one's apart")
        items.append((item, keys))
    if not items:
        raise DataError(f"{path} holds no results")
    return items
