"""The pages of a PDF, as pixels."""

import os
import threading
from contextlib import ExitStack, closing, suppress
from typing import Any

import numpy as np
import pikepdf
import pypdfium2 as pdfium

from lenet.errors import ImageError
from lenet.images.decoding import page_scale
from lenet.images.grey import to_grey
from lenet.images.page import Box, Page
from lenet.images.pdf_damage import open_to_check, require_whole

# Of boxes and templates, whatever the scale at which a page is drawn.
DOTS_PER_POINT = 200 / 72
COMB_FLAG = 1 << 24
PAGES_PER_OPENING = 16  # Both libraries keep what they have parsed until a document is closed.
_ONE_AT_A_TIME = threading.RLock()  # PDFium is not thread-safe, even across documents.


def _draw_fields(document: pdfium.PdfDocument) -> None:
    """Not `init_forms`, which passes over a PDF that has lost its AcroForm in a merge or a split."""
    config = pdfium.raw.FPDF_FORMFILLINFO(version=2)
    document.formenv = pdfium.PdfFormEnv(pdfium.raw.FPDFDOC_InitFormFillEnvironment(document, config), config)


class Pdf:
    def __init__(self, source: str | bytes) -> None:
        # PDFium's binding would take a leading ~ for a home folder.
        self._source = source if isinstance(source, bytes) else os.path.realpath(source)
        self._rendered = 0
        self._open()

    def _open(self) -> None:
        with _ONE_AT_A_TIME, ExitStack() as opened:
            try:
                self._document = opened.enter_context(pdfium.PdfDocument(self._source))
            except pdfium.PdfiumError as error:
                if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                    raise ImageError("the PDF is encrypted; save a copy without its password") from error
                raise ImageError("the PDF is damaged, or has no pages") from error
            _draw_fields(self._document)
            self._objects = opened.enter_context(open_to_check(self._source))
            # In a damaged file they may differ, and a page that only one of them finds gets an error.
            self.count = max(len(self._document), len(self._objects.pages))
            self._opened = opened.pop_all()

    def page(self, number: int) -> Page:
        self._rendered += 1
        if self._rendered % PAGES_PER_OPENING == 0:
            self.close()
            self._open()
        require_whole(self._objects, number)
        with _ONE_AT_A_TIME:
            try:
                page = self._document[number]
            except pdfium.PdfiumError as error:
                raise ImageError("the page is damaged") from error
            try:
                width, height = (max(round(side * DOTS_PER_POINT), 1) for side in page.get_size())
                bitmap = page.render(DOTS_PER_POINT * min(page_scale(width, height), 1))
                grey = to_grey(bitmap.to_pil())
                bitmap.close()
            finally:
                page.close()
        return Page.of(grey, (width, height))

    def text_fields(self, number: int) -> list[tuple[str, Box, int]]:
        """Each one's name, its box in the page's pixels, and its cells if it is a comb."""
        found = []
        with (
            _ONE_AT_A_TIME,
            closing(self._document[number]) as page,
            suppress(pikepdf.PdfError, LookupError, TypeError, ValueError),
        ):
            width, height = (round(side * DOTS_PER_POINT) for side in page.get_size())
            to_pixels = pdfium.PdfPosConv(page, (0, 0, width, height, 0)).to_bitmap
            for widget in self._objects.pages[number].get("/Annots", ()):
                family: list[Any] = [widget, widget.get("/Parent", {})]
                kind, flags, length = (
                    next((each[key] for each in family if key in each), 0)
                    for key in ("/FT", "/Ff", "/MaxLen")
                )
                if kind == "/Tx":
                    left, bottom, right, top = map(float, widget["/Rect"])
                    corners = np.sort([to_pixels(left, bottom), to_pixels(right, top)], 0).clip(
                        0, (width, height)
                    )
                    name = ".".join(str(each["/T"]) for each in family[::-1] if "/T" in each)
                    found.append((name, tuple(corners.ravel().tolist()), length if flags & COMB_FLAG else 1))
        return found

    def close(self) -> None:
        with _ONE_AT_A_TIME:
            self._opened.close()
