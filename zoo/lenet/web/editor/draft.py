"""A template's file as the editor changes it. Its comments and its spelling stay."""

import os
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from lenet.documents.forms.template import keys_of
from lenet.documents.templates import blaming, template_text
from lenet.errors import UsageError
from lenet.files import require_replaceable_file, sha256, write_atomically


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
            fields = [
                DraftField(name, keys, name) for name, keys in tomllib.loads(text).get("fields", {}).items()
            ]
        return Draft(fields, sums, sha256(text.encode())), text

    def text_of(self, draft: Draft) -> str:
        now, text = self.draft_text()
        if now.version != draft.version:
            raise UsageError(f"something else has changed {self.path}; reload this page")
        if len({each.name for each in draft.fields} - {""}) < len(draft.fields):
            raise UsageError("each field needs a name of its own")
        document = tomlkit.parse(text)
        _update(document, {"image": self._image, "sums": draft.sums or None})
        saved, fields = document.get("fields", {}), tomlkit.table(is_super_table=True)
        for each in draft.fields:
            table = saved.get(each.saved_as, tomlkit.table())
            _update(table, dict.fromkeys(table) | each.keys)
            table.invalidate_display_name()
            fields[each.name] = table
        document["fields"] = fields
        return tomlkit.dumps(document)

    def save(self, text: str) -> None:
        write_atomically(self.path, text.encode())


def _update(table: Any, keys: dict[str, Any]) -> None:
    """None takes a key away."""
    for key, value in keys.items():
        if value is None:
            table.pop(key, None)
        elif table.get(key) != value:
            table[key] = tomlkit.string(value, literal="'" not in value) if key == "pattern" else value
