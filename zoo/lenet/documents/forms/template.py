"""A form's template: its image, and a box and a grammar for each field."""

import os
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from lenet.documents.ink import Pixels
from lenet.errors import ImageError, UsageError
from lenet.images.documents import pages_of
from lenet.images.page import Box
from lenet.reading.decoding.grammars import build_grammar
from lenet.reading.decoding.transducer import Transducer

MAX_BYTES, MAX_FIELDS = 1_000_000, 1000
SMALLEST_BOX = 8  # pixels
Keys = TypeVar("Keys")


class _FieldKeys(msgspec.Struct, forbid_unknown_fields=True):
    box: tuple[float, float, float, float]
    grammar: str | None = None
    pattern: str | None = None
    ignore_marks: bool = False


class _Keys(msgspec.Struct, forbid_unknown_fields=True):
    image: str
    fields: dict[str, Any]


@dataclass(frozen=True)
class FieldBox:
    name: str
    box: Box  # in the template's `grey`
    grammar: Transducer


@dataclass(frozen=True)
class Template:
    grey: Pixels
    fields: list[FieldBox]


def _checked(keys: Any, kind: type[Keys]) -> Keys:
    try:
        return msgspec.convert(keys, kind)
    except msgspec.ValidationError as error:
        cause = str(error).replace("Object missing", "it lacks the").replace("Object ", "it ")
        cause = cause.replace("field `", "key `").replace("$.", "")
        raise UsageError(cause[0].lower() + cause[1:]) from error


def _field(name: str, given: Any, size: tuple[int, int], scale: float, labels: Collection[str]) -> FieldBox:
    try:
        keys = _checked(given, _FieldKeys)
        left, top, right, bottom = keys.box
        if not (right - left >= SMALLEST_BOX and bottom - top >= SMALLEST_BOX):
            raise UsageError(
                f"a box is left, top, right, bottom, and at least {SMALLEST_BOX} pixels each way"
            )
        if min(left, top) < 0 or right > size[0] or bottom > size[1]:
            raise UsageError(f"its box reaches outside the image, which has {size[0]}x{size[1]} pixels")
        grammar = build_grammar(keys.grammar, keys.pattern, keys.ignore_marks, labels)
    except UsageError as error:
        raise UsageError(f"field '{name}': {error}") from error
    return FieldBox(
        name, (int(left * scale), int(top * scale), round(right * scale), round(bottom * scale)), grammar
    )


def _template(path: Path, labels: Collection[str]) -> Template:
    with path.open("rb") as file:
        if len(content := file.read(MAX_BYTES + 1)) > MAX_BYTES:
            raise UsageError(f"it is larger than the limit of {MAX_BYTES // 10**6} MB")
    keys = _checked(tomllib.loads(content.decode("utf-8-sig")), _Keys)
    if not 1 <= len(keys.fields) <= MAX_FIELDS:
        raise UsageError(f"it needs from 1 to {MAX_FIELDS:,} fields, each under [fields.NAME]")
    try:
        page = next(pages_of(path.parent / keys.image)).decoded()
    except ImageError as error:
        raise UsageError(f"its image {keys.image}: {error}") from error
    scale = page.grey.width / page.size[0]
    fields = [_field(name, given, page.size, scale, labels) for name, given in keys.fields.items()]
    return Template(np.asarray(page.grey), fields)


def load_template(path: str | os.PathLike[str], labels: Collection[str]) -> Template:
    try:
        return _template(Path(path), labels)
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError, UsageError) as error:
        cause = (
            "it is not UTF-8 text"
            if isinstance(error, UnicodeDecodeError)
            else getattr(error, "strerror", error)
        )
        raise UsageError(f"the template {os.fspath(path)}: {cause}") from error
