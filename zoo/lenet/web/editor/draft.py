"""A template as the editor's page holds it, and the way from there to the text of its file.

The page keeps the text that it started from, and every save applies the whole draft to that text. So a field
that is deleted, saved and brought back still has its comments, even after the server was started again.
"""

import os
import tomllib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from lenet.documents.forms.template import keys_of
from lenet.documents.templates import blaming, template_text
from lenet.errors import UsageError
from lenet.files import require_replaceable_file, sha256, write_atomically
from lenet.web.editor.controls import Controls, changed_keys, controls_of
from lenet.web.editor.outline import FieldText, outline_of
from lenet.web.editor.toml_text import with_keys


class DraftField(msgspec.Struct):
    name: str
    box: list[int | float]  # in the pixels of the form's file, however that is turned
    controls: Controls = msgspec.field(default_factory=Controls)
    origin: str | None = (
        None  # its name in the text that the draft started from, which a split box's cells share
    )


class Settings(msgspec.Struct):
    """The keys of the whole template that the page can change."""

    sums: list[str] = []
    turn: int | None = None
    decimal_mark: str | None = None
    brackets: str | None = None


class Draft(msgspec.Struct):
    fields: list[DraftField]
    settings: Settings
    base: str  # the text that it started from


def draft_of(text: str) -> Draft:
    given = tomllib.loads(text)
    if given:
        keys_of(text)  # It refuses what `form` would refuse.
    fields = [
        DraftField(name, keys["box"], controls_of(keys), origin=name)
        for name, keys in given.get("fields", {}).items()
    ]
    return Draft(fields, msgspec.convert(given, Settings), base=text)


def _changed_settings(settings: Settings, old: Settings) -> dict[str, Any]:
    keys = msgspec.structs.asdict(settings)
    changed = {key: value for key, value in keys.items() if value != getattr(old, key)}
    if "sums" in changed and not settings.sums:
        changed["sums"] = None
    return changed


def _field_text(field: DraftField, old: FieldText) -> str:
    with blaming(f"field '{field.name}'"):
        keys = {"box": field.box} | changed_keys(field.controls, tomllib.loads(old.body))
    return replace(old, body=with_keys(old.body, keys)).written_as(field.name)


def text_of(draft: Draft, image: str) -> str:
    """The draft as TOML. What it did not change stands as in the text that it started from."""
    names = [field.name for field in draft.fields]
    if "" in names or len(set(names)) < len(names):
        raise UsageError("each field needs a name of its own")
    settings = _changed_settings(draft.settings, draft_of(draft.base).settings)
    outline = outline_of(draft.base.replace("\r\n", "\n"))
    parts = [with_keys(outline.head, {"image": image} | settings), outline.introduction]
    used_origins: set[str | None] = set()
    for field in draft.fields:
        old = outline.fields.get(field.origin or "", FieldText())
        if field.origin in used_origins:  # Each cell of a split box has its keys, and the first its comments.
            old = FieldText(body=with_keys("", tomllib.loads(old.body)))
        used_origins.add(field.origin)
        parts.append(_field_text(field, old))
    parts.append(outline.closing)
    parts += [old.comments_left_by(name) for name, old in outline.fields.items() if name not in used_origins]
    line_end = "\r\n" if "\r\n" in draft.base else "\n"
    return "".join(parts).replace("\n", line_end)


def version_of(text: str) -> str:
    """What the page names when it saves, so that it replaces only the file that it knows."""
    return sha256(text.encode())


class TemplateFile:
    def __init__(self, form: Path, path: Path) -> None:
        if path.suffix.lower() != ".toml":
            raise UsageError(f"a template is a TOML file, so '{path}' must end in .toml")
        require_replaceable_file(path)
        if not path.parent.exists():
            raise UsageError(f"cannot write {path}: there is no folder {path.parent}; make it first")
        self.path = path
        self.image = self._name_for(form)

    def _name_for(self, form: Path) -> str:
        """The template's `image`: the name that it has, or else the way from its folder to the form."""
        named: str | None = tomllib.loads(self.draft().base).get("image")
        if named and (self.path.parent / named).exists():
            if not (self.path.parent / named).samefile(form):
                raise UsageError(
                    f"{self.path} is the template of {named}; give that form, or name a new file"
                )
            return named
        # Folders are resolved, since `..` does not lead back out of a link.
        image = form.parent.resolve() / form.name
        with suppress(ValueError):  # It may be on another drive.
            image = Path(os.path.relpath(image, self.path.parent.resolve()))
        return image.as_posix()

    def _text(self) -> str:
        return template_text(self.path) if self.path.exists() else ""

    def draft(self) -> Draft:
        with blaming(f"the template {self.path}"):
            return draft_of(self._text())

    def save(self, text: str, known_version: str) -> None:
        with blaming(f"the template {self.path}"):
            now = self._text()
        if now and version_of(now) != known_version:
            raise UsageError(f"something else has changed {self.path}; reload this page to see that")
        write_atomically(self.path, text.encode())
