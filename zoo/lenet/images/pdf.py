"""The pages of a PDF, as pixels. PDFium draws them, and qpdf (pikepdf) reads what PDFium does not tell."""

import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from decimal import Decimal
from io import BytesIO
from typing import NamedTuple

import numpy as np
import pikepdf
import pypdfium2 as pdfium

from lenet.errors import ImageError
from lenet.images.decoding import page_scale
from lenet.images.formats import MAX_PAGES
from lenet.images.grey import to_grey
from lenet.images.page import Box, Page
from lenet.images.pdf_damage import require_whole
from lenet.images.pdf_fields import has_clashing_fields, is_only_xfa, separate_fields, widgets_of
from lenet.images.printed.extraction import page_text

# Of boxes and templates, whatever the scale at which a page is drawn.
DOTS_PER_POINT = 200 / 72
PAGES_PER_OPENING = 16  # Both libraries keep what they have parsed until a document is closed.
_ONE_AT_A_TIME = threading.RLock()  # PDFium is not thread-safe, even across documents.
NO_PAGES = "the PDF is damaged, or has no pages"
ONLY_XFA = "the PDF is an XFA form, which only Adobe's viewer shows; print it to a new PDF"

Source = str | bytes  # a path, or the content


class TextField(NamedTuple):
    name: str
    box: Box  # in the page's pixels
    cells: int  # more than 1 for a comb


def _open_to_draw(source: Source) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(source)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise ImageError("the PDF is encrypted; save a copy without its password") from error
        raise ImageError(NO_PAGES) from error
    # Not `init_forms`, which passes over a PDF that has lost its AcroForm in a merge or a split.
    config = pdfium.raw.FPDF_FORMFILLINFO(version=2)
    document.formenv = pdfium.PdfFormEnv(pdfium.raw.FPDFDOC_InitFormFillEnvironment(document, config), config)
    return document


def _open_objects(source: Source) -> pikepdf.Pdf:
    try:
        return pikepdf.open(BytesIO(source) if isinstance(source, bytes) else source)
    except Exception as error:  # A wrong kind of object raises nearly any type.
        raise ImageError("the PDF is damaged; print it to a new PDF") from error


def _has_page(document: pdfium.PdfDocument, number: int) -> bool:
    return bool(pdfium.raw.FPDF_GetPageSizeByIndexF(document, number, pdfium.raw.FS_SIZEF()))


def _for_qpdf(source: Source) -> Source:
    """The file itself if qpdf finds all its pages. Otherwise a new one, of the pages that PDFium finds."""
    with _ONE_AT_A_TIME, _open_to_draw(source) as document:
        with suppress(ImageError), _open_objects(source) as objects:
            if len(objects.pages) >= len(document):
                return source
        with pdfium.PdfDocument.new() as repaired:
            numbers = range(min(len(document), MAX_PAGES + 1))  # One past the limit gets the file refused.
            found = {number for number in numbers if _has_page(document, number)}
            if not found:
                raise ImageError(NO_PAGES)
            repaired.import_pages(document, sorted(found))
            for number in numbers:
                if number not in found:  # It keeps its place, and fails alone when it is drawn.
                    repaired.new_page(1, 1, number).close()
            repaired.save(copy := BytesIO())
    return copy.getvalue()


def _with_separate_fields(objects: pikepdf.Pdf) -> bytes:
    separate_fields(objects)
    with warnings.catch_warnings(action="ignore"):  # It would warn that Adobe's viewer may miss the fields.
        untouched = pikepdf.StreamDecodeLevel.none
        objects.save(copy := BytesIO(), compress_streams=False, stream_decode_level=untouched)
    return copy.getvalue()


class Pdf:
    def __init__(self, source: Source) -> None:
        if isinstance(source, str):
            source = os.path.realpath(source)  # PDFium's binding would take a leading ~ for a home folder.
        self._source_of_objects = _for_qpdf(source)
        with _open_objects(self._source_of_objects) as objects:
            if is_only_xfa(objects):
                raise ImageError(ONLY_XFA)
            self._source_to_draw = _with_separate_fields(objects) if has_clashing_fields(objects) else source
        self._pages_drawn = 0
        self._open()

    def _open(self) -> None:
        with _ONE_AT_A_TIME, ExitStack() as opened:
            self._document = opened.enter_context(_open_to_draw(self._source_to_draw))
            self._objects = opened.enter_context(_open_objects(self._source_of_objects))
            self.count = len(self._objects.pages)  # A page that PDFium does not find gets an error.
            self._opened = opened.pop_all()

    @contextmanager
    def _loaded(self, number: int) -> Iterator[pdfium.PdfPage]:
        with _ONE_AT_A_TIME:
            try:
                page = self._document[number]
            except pdfium.PdfiumError as error:
                raise ImageError("the page is damaged") from error
            with closing(page):
                yield page

    def _dots_per_unit(self, number: int) -> float:
        """A page's unit is a point, unless it states a /UserUnit, which PDFium ignores."""
        points = self._objects.pages[number].obj.get("/UserUnit")
        return DOTS_PER_POINT * (float(points) if isinstance(points, int | Decimal) and points > 0 else 1)

    def _size_of(self, page: pdfium.PdfPage, number: int) -> tuple[int, int]:
        width, height = (max(round(side * self._dots_per_unit(number)), 1) for side in page.get_size())
        return width, height

    def page(self, number: int) -> Page:
        self._pages_drawn += 1
        if self._pages_drawn % PAGES_PER_OPENING == 0:
            self.close()
            self._open()
        require_whole(self._objects.pages[number].obj)
        with self._loaded(number) as page:
            size = self._size_of(page, number)
            scale = self._dots_per_unit(number) * min(page_scale(*size), 1)
            text = page_text(page, number, scale)
            if text and not text.has_other_ink.any():  # No faint colour has to be read, so any grey will do.
                grey = text.picture
            else:
                with closing(page.render(scale)) as bitmap:
                    grey = to_grey(bitmap.to_pil())
        return replace(Page.of(grey, size), text=text)

    def text_fields(self, number: int) -> list[TextField]:
        """The page's fields into which text can be typed."""
        fields = []
        with self._loaded(number) as page:
            size = self._size_of(page, number)
            to_pixels = pdfium.PdfPosConv(page, (0, 0, *size, 0)).to_bitmap
            for widget in widgets_of(self._objects.pages[number].obj):
                with suppress(TypeError, ValueError):  # One without a proper box is passed over.
                    x1, y1, x2, y2 = map(float, widget.get("/Rect"))
                    corners = np.sort([to_pixels(x1, y1), to_pixels(x2, y2)], 0).clip(0, size)
                    if widget.is_text:
                        fields.append(TextField(widget.name, tuple(corners.ravel().tolist()), widget.cells))
        return fields

    def close(self) -> None:
        with _ONE_AT_A_TIME:
            self._opened.close()
