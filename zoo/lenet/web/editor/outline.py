"""A template's text, cut into a part for each field, so that a field can move with its comments."""

import tomllib
from dataclasses import dataclass, field
from typing import Any

import tomlkit

from lenet.web.editor.toml_text import as_lines, comments_in, statements_of, with_keys


@dataclass
class FieldText:
    above: str = "\n"  # the blank lines and comments before its header
    beside: str = ""  # the comment on its header's line
    body: str = ""  # its keys, with their comments

    def written_as(self, name: str) -> str:
        return f"{self.above}[fields.{tomlkit.key(name).as_string()}]{self.beside}\n{self.body}"

    def comments_left_by(self, name: str) -> str:
        """What stays of a deleted field. A comment may speak of more than that field."""
        comments = comments_in(self.written_as(name))
        if not comments:
            return ""
        return f"\n# From the deleted field {name!r}:\n{as_lines(comments)}"


@dataclass
class Outline:
    head: str = ""  # the keys of the whole template
    introduction: str = ""  # comments that stand apart between those and the first field
    fields: dict[str, FieldText] = field(default_factory=dict)
    closing: str = ""  # the comments under the last field


class _Cutter:
    """Takes a template's statements in order, and gives each to its part of the outline."""

    def __init__(self) -> None:
        self.outline = Outline()
        self.comments = ""  # with blank lines. They wait for the statement that shows whose they are.
        self._open_field: FieldText | None = None
        self._is_under_fields = False  # whether the last header was a bare [fields]

    def take(self, statement: str) -> None:
        given = tomllib.loads(statement)
        if not given:
            self.comments += statement
        elif statement.lstrip().startswith("["):
            self._take_header(statement, given["fields"])
        elif self._open_field:
            self._open_field.body += self._waiting_comments() + statement
        elif self._is_under_fields:
            self._take_short_fields(statement, given)
        elif "fields" in given:
            self._take_short_fields(statement, given["fields"])
        else:
            self.outline.head += self._waiting_comments() + statement

    def _waiting_comments(self) -> str:
        """Hands over the comments that wait, after which none does."""
        comments, self.comments = self.comments, ""
        return comments

    def _comments_above_a_field(self) -> str:
        """Hands over the waiting comments that belong to the next field.

        Those before a blank line go to the introduction instead, or to the field before.
        """
        lines = self._waiting_comments().splitlines(keepends=True)
        blanks = [number for number, line in enumerate(lines) if line.isspace()]
        start = 0
        if blanks and not self.outline.fields:
            start = blanks[-1]
            self.outline.introduction += "".join(lines[:start])
        elif blanks and self._open_field:
            start = blanks[0]
            self._open_field.body += "".join(lines[:start])
        return "".join(lines[start:])

    def _take_header(self, statement: str, fields: dict[str, Any]) -> None:
        """Starts the field that a `[fields.NAME]` header names. Of a bare `[fields]` only the comment stays.

        `fields` is what the header parses to: `{NAME: {}}`, or nothing for a bare one.
        """
        comments = comments_in(statement)
        self._is_under_fields = not fields
        if self._is_under_fields:
            self._open_field = None
            self.comments += as_lines(comments)
            return
        [name] = fields
        line = statement.removesuffix("\n")
        header = line.removesuffix("".join(comments)).rstrip()
        self._open_field = FieldText(above=self._comments_above_a_field(), beside=line.removeprefix(header))
        self.outline.fields[name] = self._open_field

    def _take_short_fields(self, statement: str, fields: dict[str, Any]) -> None:
        """Takes fields that are written as inline tables or in dotted keys.

        Each gets a header of its own, since it could not otherwise be moved below a field that has one.
        `fields` is what the statement parses to: the keys and values of each field, by its name.
        """
        self.comments += as_lines(comments_in(statement))
        for name, keys in fields.items():
            if name in self.outline.fields:  # Dotted keys spread one field over several statements.
                self.outline.fields[name].body += self._waiting_comments()
            else:
                above = "\n" + self._comments_above_a_field().lstrip("\n")  # after exactly one blank line
                self.outline.fields[name] = FieldText(above)
            self.outline.fields[name].body = with_keys(self.outline.fields[name].body, keys)


def outline_of(text: str) -> Outline:
    """The text must be a template whose keys have been checked, or hold no key at all."""
    cutter = _Cutter()
    for statement in statements_of(text):
        cutter.take(statement)
    if cutter.outline.fields:
        cutter.outline.closing = cutter.comments
    else:
        cutter.outline.head += cutter.comments
    return cutter.outline
