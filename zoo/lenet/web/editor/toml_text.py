"""Changes keys in TOML text, and keeps its comments and its spelling. The text must be valid TOML."""

import re
import tomllib
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.items import Array

# A string, a comment, or any one character. A bracket or a # inside the first two means nothing.
TOKEN = re.compile(
    r'''
      """ (?: \\. | [^\\] )*? "{3,5}
    | '{3} .*? '{3,5}
    | " (?: \\. | [^"\\] )* "
    | ' [^']* '
    | \# [^\n]*
    | .
    ''',
    re.VERBOSE | re.DOTALL,
)


def statements_of(text: str) -> list[str]:
    """The lines of the text, each with its line end. The lines of one value stay together."""
    statements = [""]
    open_brackets = 0
    for token in TOKEN.findall(text):
        statements[-1] += token
        if token in ("[", "{"):
            open_brackets += 1
        elif token in ("]", "}"):
            open_brackets -= 1
        elif token == "\n" and not open_brackets:
            statements.append("")
    unfinished = statements.pop()
    return [*statements, unfinished + "\n"] if unfinished else statements


def comments_in(text: str) -> list[str]:
    return [token for token in TOKEN.findall(text) if token.startswith("#")]


def as_lines(comments: list[str]) -> str:
    return "".join(f"{comment}\n" for comment in comments)


def _spelled(key: str, value: Any) -> Any:
    """The value to write. A pattern gets single quotes, which leave its backslashes as they are."""
    if key == "pattern" and "'" not in value:
        return tomlkit.string(value, literal=True)
    return value


def _replace_run(array: Array, start: int, end: int, items: list[Any]) -> None:
    """Does `array[start:end] = items`, but leaves an equal item as it is spelled."""
    for place in reversed(range(start + len(items), end)):
        del array[place]
    for place, item in enumerate(items, start):
        if place >= end:
            array.insert(place, item)
        elif array[place] != item:
            array[place] = item


def _change_items(array: Array, wanted: list[Any]) -> None:
    """Changes a list item by item, so that each comment stays beside its own."""
    if len(array) == len(wanted):  # No matching, as a box's number may stand in another place by chance.
        _replace_run(array, 0, len(array), wanted)
        return
    runs = SequenceMatcher(None, array.unwrap(), wanted, autojunk=False).get_opcodes()
    for _, start, end, wanted_start, wanted_end in reversed(runs):  # From the end, so no place shifts.
        _replace_run(array, start, end, wanted[wanted_start:wanted_end])


def _changed(statement: str, key: str, value: Any) -> str:
    """The statement with a new value. A comment that loses its place in it gets a line above."""
    document = tomlkit.parse(statement)
    old = document[key]
    if value is None:
        del document[key]
    elif isinstance(old, Array) and isinstance(value, list):
        _change_items(old, value)
    elif old != value:
        document[key] = _spelled(key, value)
    changed = tomlkit.dumps(document)
    kept = comments_in(changed)
    return as_lines([comment for comment in comments_in(statement) if comment not in kept]) + changed


def with_keys(text: str, keys: Mapping[str, Any]) -> str:
    """The text of one table, without its header, with these keys set. None takes a key away."""
    unwritten = dict(keys)
    statements = []
    for statement in statements_of(text):
        key = next(iter(tomllib.loads(statement)), None)
        if key in unwritten:
            statements.append(_changed(statement, key, unwritten.pop(key)))
        else:
            statements.append(statement)
    added = {key: _spelled(key, value) for key, value in unwritten.items() if value is not None}
    return "".join(statements) + tomlkit.dumps(added)
