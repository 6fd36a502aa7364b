"""A template's file as the editor changes it. Its comments and its spelling stay."""

import os
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import tomlkit
from tomlkit.container import Container
from tomlkit.items import Comment, Null, Table, Whitespace

from lenet.documents.forms.template import keys_of
from lenet.documents.templates import blaming, template_text
from lenet.errors import UsageError
from lenet.files import require_replaceable_file, sha256, write_atomically

LARGEST = 1e99


class DraftField(msgspec.Struct):
    name: str
    keys: dict[str, Any]
    saved_as: str | None = None  # its name in the file


class Draft(msgspec.Struct):
    fields: list[DraftField]
    sums: list[str]
    version: str  # of the file that it started from


class TemplateFile:
    def __init__(self, form: Path, path: Path) -> None:
        if path.suffix.lower() != ".toml":
            raise UsageError(f"a template is a TOML file, so '{path}' must end in .toml")
        require_replaceable_file(path)
        self.path, self._image = path, form.resolve().as_posix()
        with suppress(ValueError):  # It may be on another drive.
            self._image = Path(os.path.relpath(form.absolute(), path.absolute().parent)).as_posix()
        named = tomllib.loads(self.draft_text()[1]).get("image")
        if named and (path.parent / named).exists():
            if not (path.parent / named).samefile(form):
                raise UsageError(f"{path} is the template of {named}; give that form, or name a new file")
            self._image = named

    def draft_text(self) -> tuple[Draft, str]:
        with blaming(f"the template {self.path}"):
            text = template_text(self.path) if self.path.exists() else ""
            sums = keys_of(text)[0].sums if text.strip() else []
            given = tomllib.loads(text, parse_float=_finite)
            fields = [DraftField(name, keys, name) for name, keys in given.get("fields", {}).items()]
        return Draft(fields, sums, sha256(text.encode())), text

    def text_of(self, draft: Draft) -> str:
        now, text = self.draft_text()
        if now.version != draft.version:
            raise UsageError(f"something else has changed {self.path}; reload this page")
        if len({each.name for each in draft.fields} - {""}) < len(draft.fields):
            raise UsageError("each field needs a name of its own")
        document = tomlkit.parse(text.replace("\r\n", "\n"))
        saved, closing = _tables_of(document)
        _update(document, {"image": self._image, "sums": draft.sums or None})
        parts = [tomlkit.dumps(document).rstrip("\n") + "\n"]
        for each in draft.fields:
            comments, table = saved.get(each.saved_as) or ("\n", tomlkit.table())
            _update(table, dict.fromkeys(table) | each.keys)
            header = f"[fields.{tomlkit.key(each.name).as_string()}]"
            header += table.trivia.comment_ws + table.trivia.comment
            parts.append(f"{comments}{header}\n{table.as_string().rstrip()}\n")
        return ("".join(parts) + closing).replace("\n", "\r\n" if "\r\n" in text else "\n")

    def save(self, text: str) -> None:
        write_atomically(self.path, text.encode())


def _finite(number: str) -> float:
    """JSON has no infinity, which may end a range."""
    return max(min(float(number), LARGEST), -LARGEST)


def _closing_comments(container: Container) -> str:
    """Takes them off its end. They speak of what follows."""
    taken = ""
    while container.body and isinstance(container.body[-1][1], Comment | Whitespace | Null):
        taken = container.body.pop()[1].as_string() + taken
    return taken


def _tables_of(document: tomlkit.TOMLDocument) -> tuple[dict[str | None, tuple[str, Table]], str]:
    """Takes out each field with the comments above it. Also gives those under the last."""
    fields, tables = document.pop("fields", {}), dict[str | None, tuple[str, Table]]()
    comments = _closing_comments(document)
    if isinstance(fields, Table):  # Under a header of its own.
        above = (item.as_string() for key, item in fields.value.body if key is None)
        comments += f"{fields.trivia.comment}\n" * bool(
            fields.trivia.comment and not fields.is_super_table()
        ) + "".join(above)
    for name, table in fields.items():
        if not isinstance(table, Table) or table.is_super_table():  # Inline, or in dotted keys.
            keys, table = table.unwrap(), tomlkit.table()
            _update(table, keys)
        tables[name], comments = (comments or "\n", table), _closing_comments(table.value)
    return tables, comments


def _update(table: Any, keys: dict[str, Any]) -> None:
    """None takes a key away."""
    for key, value in keys.items():
        if value is None:
            table.pop(key, None)
        elif table.get(key) != value:
            table[key] = tomlkit.string(value, literal="'" not in value) if key == "pattern" else value
