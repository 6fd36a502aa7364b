"""Takes from a PDF page the text and the rules that its picture bears out."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from PIL import Image
from pypdfium2 import raw

from lenet.images.printed.characters import characters_of
from lenet.images.printed.drawing import Drawing
from lenet.images.printed.frames import window_of
from lenet.images.printed.phrases import phrases_of
from lenet.images.printed.records import PageText
from lenet.images.printed.shapes import shapes_of
from lenet.images.printed.visibility import Grey, Pictures, shown_words, slack_of
from lenet.images.printed.words import words_of


def _text_objects(holder: Any, count: Any, object_at: Any) -> Iterator[Any]:
    """Those of a page or of a form object, however deep they are nested."""
    for index in range(count(holder)):
        page_object = object_at(holder, index)
        kind = raw.FPDFPageObj_GetType(page_object)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            yield page_object
        elif kind == raw.FPDF_PAGEOBJ_FORM:
            yield from _text_objects(page_object, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject)


def _drawn(page: pdfium.PdfPage, size: tuple[int, int]) -> Grey:
    """In PDFium's own grey, which is several times as fast as the page's picture from its colours."""
    grey = np.full(size[::-1], 255, np.uint8)
    bitmap = raw.FPDFBitmap_CreateEx(*size, raw.FPDFBitmap_Gray, grey.ctypes.data, size[0])
    raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, *size, 0, raw.FPDF_ANNOT)
    if page.formenv:
        raw.FPDF_FFLDraw(page.formenv, bitmap, page, 0, 0, *size, 0, raw.FPDF_ANNOT)
    raw.FPDFBitmap_Destroy(bitmap)
    return grey


def _drawn_without_text(page: pdfium.PdfPage, texts: list[Any], size: tuple[int, int]) -> Grey:
    for text in texts:
        raw.FPDFPageObj_SetIsActive(text, False)
    bare = _drawn(page, size)
    for text in texts:
        raw.FPDFPageObj_SetIsActive(text, True)
    return bare


def _has_typed_annotations(page: pdfium.PdfPage) -> bool:
    kinds = set()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kinds.add(raw.FPDFAnnot_GetSubtype(annotation))
        raw.FPDFPage_CloseAnnot(annotation)
    return bool(kinds & {raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT})


@contextmanager
def _with_fields_as_text(page: pdfium.PdfPage, number: int) -> Iterator[pdfium.PdfPage]:
    """The page, or a copy in which what was typed into its fields and notes has become its own text."""
    if not _has_typed_annotations(page):
        yield page
        return
    with pdfium.PdfDocument.new() as copy:
        copy.import_pages(page.pdf, [number])
        with closing(copy[0]) as unflattened:
            raw.FPDFPage_Flatten(unflattened, raw.FLAT_NORMALDISPLAY)
        with closing(copy[0]) as flattened:
            yield flattened


def page_text(page: pdfium.PdfPage, number: int, scale: float) -> PageText | None:
    """The page's text, in a picture with `scale` pixels to its unit. None if no text shows, as on a scan.

    `number` is the page's place in its document.
    """
    width, height = (math.ceil(side * scale) for side in page.get_size())
    size = width, height
    with _with_fields_as_text(page, number) as source:
        texts = list(_text_objects(source.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject))
        characters = characters_of(source, texts, size)
        if characters is None:
            return None
        shown = _drawn(page, size)
        drawn = shown if source is page else _drawn(source, size)
        pictures = Pictures(shown, drawn, _drawn_without_text(source, texts, size))
    words, laid_over = shown_words(words_of(characters), pictures, characters)
    if not words:
        return None

    # Ink that no listed character accounts for stays in this picture, and so counts as other ink.
    rest = shown.copy()
    for word in words + laid_over:
        window = window_of(word.box, slack_of(word))
        rest[window] = pictures.bare[window]
    drawing = Drawing(rest)
    shapes, shape_numbers = shapes_of([word for word in words if not word.is_doubtful], characters, pictures)
    phrases, doubted = phrases_of(
        words, characters, shape_numbers, np.vstack([drawing.level, drawing.upright])
    )
    doubted += [word for word in laid_over if word.is_doubtful]
    text = PageText(Image.fromarray(shown), phrases, shapes, drawing.level, drawing.upright, drawing.has_ink)
    return text.with_other_ink([word.box for word in doubted])
