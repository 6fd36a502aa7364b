"""What the templates of forms and of tables share: TOML whose keys are checked, with one-line errors."""

import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from lenet.errors import UsageError
from lenet.reading.decoding.notation import Notation, notation_in
from lenet.reading.expected import Expected
from lenet.text import decoded

MAX_BYTES = 1_000_000
Keys = TypeVar("Keys")


class NotationKeys(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """The keys at the top of a template that hold for all its numbers."""

    decimal_mark: str | None = None
    brackets: str | None = None

    @property
    def notation(self) -> Notation:
        return notation_in({"decimal_mark": self.decimal_mark, "brackets": self.brackets})


class NumberKeys(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """The keys that say what a field's or a column's number must be: those of `Expected`, in TOML's types."""

    grammar: str | None = None
    pattern: str | None = None
    ignore_marks: bool = False
    range: tuple[int | float, int | float] | None = None
    decimals: int | None = None
    one_of: str | list[str | int | float] | None = None
    check_digit: str | None = None
    ignore_words: bool = False
    decimal_mark: str | None = None
    brackets: str | None = None

    @property
    def expected(self) -> Expected:
        return Expected(**{key: getattr(self, key) for key in NumberKeys.__struct_fields__})  # type: ignore[typeddict-item]


def checked(keys: Any, kind: type[Keys]) -> Keys:
    """Converts parsed TOML to the struct `kind`. A wrong key raises UsageError, worded for its author."""
    try:
        return msgspec.convert(keys, kind)
    except msgspec.ValidationError as error:
        cause = str(error).replace("Object missing", "it lacks the").replace("Object ", "it ")
        cause = cause.replace("field `", "key `").replace("$.", "")
        raise UsageError(cause[0].lower() + cause[1:]) from error


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Turns an error in reading or checking a template into a UsageError that starts with `place`."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise UsageError(f"{place}: it is not text") from error
    except (OSError, tomllib.TOMLDecodeError, UsageError) as error:
        raise UsageError(f"{place}: {getattr(error, 'strerror', error)}") from error


def template_text(path: str | os.PathLike[str]) -> str:
    with Path(path).open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise UsageError(f"it is larger than the limit of {MAX_BYTES // 10**6} MB")
    return decoded(content)
