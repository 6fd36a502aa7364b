"""What the template editor may ask for, and what it may send."""

import threading
from collections.abc import Callable
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from lenet.documents.forms.proposing import Proposal, proposals_on
from lenet.documents.forms.reader import FormReader
from lenet.documents.forms.template import SMALLEST_BOX, Template, template_of
from lenet.documents.templates import blaming
from lenet.documents.wording import reason_for
from lenet.errors import ImageError, UsageError
from lenet.images.documents import pages_of
from lenet.images.formats import is_pdf, start_of
from lenet.images.page import Page
from lenet.models.model import ModelName
from lenet.models.opening import open_reader
from lenet.text import for_terminal
from lenet.web.editor.draft import Draft, DraftField, TemplateFile
from lenet.web.server import Action, Maker, as_json, encoded, files_of, parsed

LARGEST_UPLOAD = 200_000_000


def _first_page(source: Path | bytes, name: object) -> Page:
    try:
        return next(pages_of(source)).decoded()
    except ImageError as error:
        raise ImageError(f"{name}: {error}") from error


def _proposed(form: Path, page: Page) -> list[DraftField]:
    """A fillable PDF's own fields, or else what its picture shows."""
    found: list[Proposal] = []
    if is_pdf(start_of(str(form))):
        from lenet.images.pdf import Pdf

        with closing(Pdf(str(form))) as pdf:
            found = [Proposal(box, cells, name) for name, box, cells in pdf.text_fields(0)]
    found = found or [
        each._replace(box=page.in_original(each.box)) for each in proposals_on(np.asarray(page.grey))
    ]
    return [
        DraftField(
            name or f"field{number}", {"box": box} | ({"pattern": rf"\d{{{cells}}}"} if cells > 1 else {})
        )
        for number, (box, cells, name) in enumerate(found, 1)
        if min(box[2] - box[0], box[3] - box[1]) >= SMALLEST_BOX
    ]


class EditorSite:
    def __init__(self, form: Path, output: Path, model: ModelName, filled: Path | None = None) -> None:
        self._page, self._model = _first_page(form, form), model
        self._file, self._labels = TemplateFile(form, output), open_reader(model).record.labels
        self._filled = _first_page(filled, filled).grey if filled else None
        self._lock, self._proposed = threading.Lock(), cache(partial(_proposed, form, self._page))
        own: dict[str, Maker] = {
            "form.json": self._about,
            "form.png": partial(encoded, self._page.grey, "PNG"),
        }
        self.find: Callable[[str], Maker | None] = (files_of(Path(__file__).with_name("page")) | own).get
        self.actions: dict[str, Action] = {"save": self._save, "try": self._try, "filled": self._take_filled}

    def _about(self) -> bytes:
        path = self._file.path
        return as_json(
            {
                "path": for_terminal(str(path)),
                "size": self._page.size,
                "draft": msgspec.to_builtins(self._file.draft_text()[0]),
                "proposed": msgspec.to_builtins(self._proposed()),
                "rosters": sorted(each.name for each in path.parent.glob("*.csv")),
                "hasFilled": self._filled is not None,
            }
        )

    def _checked(self, body: bytes) -> tuple[str, Template]:
        with blaming("the template"):
            text = self._file.text_of(parsed(body, Draft))
            return text, template_of(text, self._labels, self._file.path.parent)

    def _save(self, body: bytes) -> object:
        with self._lock:
            self._file.save(self._checked(body)[0])
            return {"version": self._file.draft_text()[0].version}

    def _take_filled(self, body: bytes) -> object:
        self._filled = _first_page(body, "that file").grey
        return {}

    def _try(self, body: bytes) -> dict[str, Any]:
        """What each field reads on the filled page. Without one, it only checks the template."""
        with self._lock:
            try:
                _, template = self._checked(body)
            except UsageError as error:  # It is half typed, as often as not.
                return {"problem": str(error)}
            fields = FormReader(template, self._model, words=False).read(self._filled) if self._filled else []
        read = [
            {
                "name": each.field,
                "isAccepted": bool(each.label),
                "text": each.describe() if each.label else f"{each.best or ''}? {reason_for(each)}",
            }
            for each in fields
        ]
        return {"read": read}
