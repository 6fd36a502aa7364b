"""The pages of a PDF, as pixels."""

import math
import threading

import pypdfium2 as pdfium

from lenet.errors import ImageError
from lenet.images.decoding import PAGE_PIXELS, check_size
from lenet.images.grey import to_grey
from lenet.images.page import Page

DOTS_PER_POINT = 200 / 72
PAGES_PER_OPENING = 16  # PDFium keeps what it has parsed until a document is closed.
_ONE_AT_A_TIME = threading.RLock()  # PDFium is not thread-safe, even across documents.


class Pdf:
    def __init__(self, source: str | bytes) -> None:
        self._source, self._rendered = source, 0
        self._open()

    def _open(self) -> None:
        with _ONE_AT_A_TIME:
            try:
                self._document = pdfium.PdfDocument(self._source)
                self._document.init_forms()  # Without it, what was typed into a form's fields is not drawn.
            except pdfium.PdfiumError as error:
                if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                    raise ImageError("the PDF is encrypted; save a copy without its password") from error
                raise ImageError("the PDF is damaged, or has no pages") from error
            self.count = len(self._document)

    def page(self, number: int) -> Page:
        self._rendered += 1
        if self._rendered % PAGES_PER_OPENING == 0:
            self.close()
            self._open()
        with _ONE_AT_A_TIME:
            try:
                page = self._document[number]
            except pdfium.PdfiumError as error:
                raise ImageError("the page is damaged") from error
            try:
                width, height = (round(side * DOTS_PER_POINT) for side in page.get_size())
                check_size(width, height)
                bitmap = page.render(DOTS_PER_POINT * min(math.sqrt(PAGE_PIXELS / width / height), 1))
                grey = to_grey(bitmap.to_pil())
                bitmap.close()
            finally:
                page.close()
        return Page.of(grey, (width, height))

    def close(self) -> None:
        with _ONE_AT_A_TIME:
            self._document.close()
