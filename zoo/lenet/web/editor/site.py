"""What the template editor may ask for, and what it may send."""

import threading
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import msgspec

from lenet.documents.forms.reader import FormReader
from lenet.documents.forms.template import Template, template_of
from lenet.documents.results import Field
from lenet.documents.wording import reason_for
from lenet.images.documents import pages_of
from lenet.models.model import ModelName
from lenet.text import for_terminal
from lenet.web.editor.draft import Draft, TemplateFile, draft_of, text_of, version_of
from lenet.web.editor.form_image import TURNS, FormImage, first_page
from lenet.web.server import Action, Maker, as_json, encoded, files_of, parsed

LARGEST_UPLOAD = 200_000_000  # bytes of a filled page's file, which may be a whole stack of scans
ROSTER_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")


class _Saving(msgspec.Struct):
    draft: Draft
    version: str  # of the file, as the page last saw it


def _reading_of(field: Field) -> dict[str, object]:
    if field.label:
        text = field.describe()
    else:
        text = f"{field.best}? {reason_for(field)}" if field.best else reason_for(field)
    return {"name": field.field, "isAccepted": bool(field.label), "text": text}


class EditorSite:
    def __init__(self, form: Path, output: Path, model: ModelName, filled: Path | None = None) -> None:
        self._form = FormImage(form, model)
        self._file = TemplateFile(form, output)
        self._model = model
        self._filled: Path | bytes | None = filled
        self._filled_name = filled.name if filled else None
        if filled:
            first_page(filled)  # A bad file is refused at the start.
        # Saving has a lock of its own, so that it never waits for a page to be read.
        self._saving = threading.Lock()
        self._reading = threading.Lock()

        files = files_of(Path(__file__).with_name("page"))
        files["form.json"] = self._about
        for turn in TURNS:
            files[f"form-{turn}.png"] = partial(self._picture, turn)
            files[f"proposed-{turn}.json"] = cache(partial(self._proposed, turn))
        self.find: Callable[[str], Maker | None] = files.get
        self.actions: dict[str, Action] = {"save": self._save, "try": self._try, "filled": self._take_filled}

    def _about(self) -> bytes:
        path = self._file.path
        draft = self._file.draft()
        if draft.settings.turn is None:
            draft.settings.turn = self._form.upright_turn
        rosters = [file.name for file in path.parent.iterdir() if file.suffix.lower() in ROSTER_SUFFIXES]
        about = {
            "path": for_terminal(str(path)),
            "exists": path.exists(),
            "version": version_of(draft.base),
            "size": self._form.page.size,
            "draft": msgspec.to_builtins(draft),
            "rosters": sorted(rosters),
            "filled": self._filled_name,
        }
        return as_json(about)

    def _picture(self, turn: int) -> bytes:
        return encoded(self._form.page.turned(turn).grey, "PNG")

    def _proposed(self, turn: int) -> bytes:
        return msgspec.json.encode(self._form.proposed_fields(turn))

    def _text_to_save(self, draft: Draft) -> str:
        """The draft's text. It gets no `turn` if its image is upright, and `form` would see that too."""
        has_turn = draft_of(draft.base).settings.turn is not None
        if not has_turn and draft.settings.turn == 0 and self._form.upright_turn == 0:
            draft.settings.turn = None
        return text_of(draft, self._file.image)

    def _template_of(self, text: str) -> Template:
        return template_of(text, self._form.labels, self._file.path.parent)

    def _save(self, body: bytes) -> object:
        saving = parsed(body, _Saving)
        text = self._text_to_save(saving.draft)
        self._template_of(text)  # Only what `form` would take is saved.
        with self._saving:
            self._file.save(text, saving.version)
        return {"version": version_of(text)}

    def _take_filled(self, body: bytes) -> object:
        next(pages_of(body)).decoded()
        self._filled, self._filled_name = body, "the page that you chose"
        return {}

    def _try(self, body: bytes) -> object:
        """What each field reads on the filled page. Without one, it only checks the template."""
        template = self._template_of(text_of(parsed(body, Draft), self._file.image))
        if self._filled is None:
            return []
        with self._reading:
            fields = FormReader(template, self._model, pages=1, words=False).read(self._filled)
        return [_reading_of(field) for field in fields]
