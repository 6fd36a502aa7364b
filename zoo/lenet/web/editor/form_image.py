"""The form that a template is drawn on: its page, which way up it is, and the fields that it suggests."""

from contextlib import closing
from functools import cached_property
from pathlib import Path

from lenet.documents.forms.proposing.fields import Proposal, proposals_on
from lenet.documents.forms.template import SMALLEST_BOX
from lenet.documents.forms.turning import upright_turn
from lenet.errors import ImageError
from lenet.images.documents import pages_of
from lenet.images.formats import is_pdf, start_of
from lenet.images.page import Page
from lenet.models.model import ModelName
from lenet.models.opening import open_reader
from lenet.reading.pipeline import Pipeline
from lenet.reading.reader import Reader
from lenet.web.editor.controls import Controls
from lenet.web.editor.draft import DraftField

TURNS = (0, 90, 180, 270)  # degrees anticlockwise


def first_page(path: Path) -> Page:
    try:
        return next(pages_of(path)).decoded()
    except ImageError as error:
        raise ImageError(f"{path}: {error}") from error


def _field_of(proposal: Proposal) -> DraftField:
    """The field for a proposed box. That of a comb takes as many digits as the comb has cells."""
    pattern = rf"\d{{{proposal.cells}}}" if proposal.cells > 1 else ""
    return DraftField(proposal.name, list(proposal.box), Controls(pattern=pattern))


def _is_large_enough(proposal: Proposal) -> bool:
    left, top, right, bottom = proposal.box
    return min(right - left, bottom - top) >= SMALLEST_BOX


class FormImage:
    def __init__(self, path: Path, model: ModelName) -> None:
        self._path = path
        self.page = first_page(path)
        self._model = open_reader(model)
        self.labels = self._model.record.labels

    @cached_property
    def upright_turn(self) -> int:
        """The turn that `lenet form` gives this image if its template names none."""
        return upright_turn(self.page, Pipeline.of(self._model))

    def _pdf_fields(self) -> list[Proposal]:
        """The text fields of a fillable PDF. Any other file has none."""
        if not is_pdf(start_of(str(self._path))):
            return []
        from lenet.images.pdf import Pdf

        with closing(Pdf(str(self._path))) as pdf:
            return [Proposal(box, cells, name) for name, box, cells in pdf.text_fields(0)]

    def _seen_fields(self, turn: int) -> list[Proposal]:
        page = self.page.turned(turn)
        # The usual reader, since a person's own may have learned one kind of number alone.
        proposals = proposals_on(page.grey, Reader(grammar="decimal", threads=1))
        return [proposal._replace(box=page.in_original(proposal.box)) for proposal in proposals]

    def proposed_fields(self, turn: int) -> list[DraftField]:
        """A fillable PDF's own fields, or else those that the picture shows when it is turned so."""
        proposals = self._pdf_fields() or self._seen_fields(turn)
        return [_field_of(proposal) for proposal in proposals if _is_large_enough(proposal)]
