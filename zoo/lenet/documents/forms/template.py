"""A form's template: its image, and a box and a grammar for each field."""

import os
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np

from lenet.documents.ink import Pixels
from lenet.documents.sums import Sum, parse_sum
from lenet.documents.templates import NotationKeys, NumberKeys, blaming, checked, template_text
from lenet.errors import ImageError, UsageError
from lenet.images.documents import pages_of
from lenet.images.page import Box, Page
from lenet.reading.decoding.notation import UNSTATED, Notation
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.expected import grammar_for

MAX_FIELDS = 1000
SMALLEST_BOX = 8  # pixels each way. No legible digit fits in less.


class _FieldKeys(NumberKeys, kw_only=True):
    box: tuple[float, float, float, float]


class _Keys(NotationKeys, kw_only=True):
    image: str
    fields: dict[str, Any] = msgspec.field(default_factory=dict)
    sums: list[str] = msgspec.field(default_factory=list)
    turn: Literal[0, 90, 180, 270] | None = None  # anticlockwise, to bring the image upright


@dataclass(frozen=True)
class FieldBox:
    """One field of a template: where it lies, and what its number must look like."""

    name: str
    box: Box  # in the pixels of `Template.grey`
    grammar: Transducer


@dataclass(frozen=True)
class Template:
    grey: Pixels  # the form's image
    fields: list[FieldBox]
    sums: list[Sum[str]]
    turn: int | None = None  # the degrees anticlockwise that bring `grey` upright, if the template says
    notation: Notation = UNSTATED

    def turned(self, degrees: int) -> "Template":
        """The same form with its image and its boxes turned anticlockwise."""
        form = self
        for _ in range(degrees // 90):
            width = form.grey.shape[1]
            fields = [replace(field, box=_turned_once(field.box, width)) for field in form.fields]
            form = replace(form, grey=np.ascontiguousarray(np.rot90(form.grey)), fields=fields)
        return replace(form, turn=0)


def _turned_once(box: Box, width: int) -> Box:
    """Where a box lies once its image, of that width, is turned anticlockwise by 90 degrees."""
    left, top, right, bottom = box
    return top, width - right, bottom, width - left


def _field(name: str, keys: _FieldKeys, page: Page, labels: Collection[str], home: Path) -> FieldBox:
    """Checks a field's box against the form's image, `page`, and builds its grammar."""
    with blaming(f"field '{name}'"):
        left, top, right, bottom = keys.box
        width, height = page.size
        if not (right - left >= SMALLEST_BOX and bottom - top >= SMALLEST_BOX):
            raise UsageError(
                f"a box is left, top, right, bottom, and at least {SMALLEST_BOX} pixels each way"
            )
        if min(left, top) < 0 or right > width or bottom > height:
            raise UsageError(f"its box reaches outside the image, which has {width}x{height} pixels")
        grammar = grammar_for(keys.expected, labels, home=home)
    scale = page.grey.width / width  # The image may be decoded at another size.
    box = int(left * scale), int(top * scale), round(right * scale), round(bottom * scale)
    return FieldBox(name, box, grammar)


def keys_of(text: str) -> tuple[_Keys, dict[str, _FieldKeys]]:
    """Parses a template's TOML and checks its keys. Returns the top-level keys, and each field's by name."""
    given = tomllib.loads(text)
    if "columns" in given:
        raise UsageError("it has columns, so it is for `lenet table`; a form's has [fields.NAME]")
    keys = checked(given, _Keys)
    fields = {}
    for name, field_keys in keys.fields.items():
        with blaming(f"field '{name}'"):
            fields[name] = checked(field_keys, _FieldKeys)
    return keys, fields


def template_of(text: str, labels: Collection[str], home: Path) -> Template:
    """Builds a template from its TOML text, or raises UsageError.

    `labels` are the characters that the reader knows. Paths in the text are relative to the folder `home`.
    """
    keys, keys_by_field = keys_of(text)
    if not 1 <= len(keys.fields) <= MAX_FIELDS:
        raise UsageError(f"it needs from 1 to {MAX_FIELDS:,} fields, each under [fields.NAME]")
    try:
        page = next(pages_of(home / keys.image)).decoded()
    except ImageError as error:
        raise UsageError(f"its image {keys.image}: {error}") from error
    fields = [_field(name, field_keys, page, labels, home) for name, field_keys in keys_by_field.items()]
    sums = [parse_sum(equation, keys.fields) for equation in keys.sums]
    return Template(np.asarray(page.grey), fields, sums, keys.turn, keys.notation)


def load_template(path: str | os.PathLike[str], labels: Collection[str]) -> Template:
    with blaming(f"the template {os.fspath(path)}"):
        return template_of(template_text(path), labels, Path(path).parent)
