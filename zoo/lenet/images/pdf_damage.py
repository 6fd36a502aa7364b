"""Finds what PDFium would leave off a page in silence: a drawing or a picture that is missing or cut short.

PDFium reports no damage, so qpdf reads the page too. A page is refused only for a loss that is shown here.
Whatever is merely odd, or cannot be checked, is left to PDFium.
"""

import re
import warnings
import zlib
from contextlib import suppress
from io import BytesIO
from typing import Any

import numpy as np
import pikepdf
from pikepdf import Dictionary, Object, Stream
from PIL import JpegImagePlugin

from lenet.errors import ImageError
from lenet.images.decoding import MAX_PIXELS
from lenet.images.pdf_fields import annotations_of

OPERATORS = frozenset(
    b"""b B b* B* BDC BI BMC BT BX c cm CS cs d d0 d1 Do DP EI EMC ET EX f F f* G g gs h i ID j J K k l m M MP
    n q Q re RG rg ri s S SC sc SCN scn sh T* Tc Td TD Tf Tj TJ TL Tm Tr Ts Tw Tz v w W W* y ' \"""".split()
)
INLINE_IMAGE = b"INLINE IMAGE"  # qpdf's name for that step
LOSSLESS = {"/FlateDecode", "/LZWDecode", "/ASCII85Decode", "/ASCIIHexDecode", "/RunLengthDecode"}
CHANNELS = {b"/DeviceRGB": 3, b"/DeviceCMYK": 4}
HIDDEN_FLAGS = 0b100010  # of an annotation: Hidden and NoView
ZLIB_FLUSH = b"\0\0\xff\xff"  # Some programs end a stream so, after its last whole block.
WIPED = bytes(16)  # what a failing disk leaves
STRING = re.compile(rb"\(.*?(?<!\\)\)", re.DOTALL)
JPEG_START, JPEG_SCAN, JPEG_END = b"\xff\xd8", b"\xff\xda", b"\xff\xd9"
# A frame that leaves its height to a later marker, as some scanners write it. PDFium draws none of it.
JPEG_WITHOUT_HEIGHT = re.compile(rb"\xff[\xc0-\xc2]\0[\x0b\x11\x14]\x08\0\0")
JPEG_FILL = (127, 128)  # the levels that a decoder gives where its data has ended


class _Lost(Exception):
    """Some of the page would not be drawn."""


def _listed(holder: Object, key: str) -> list[Any]:
    """One object or an array of them. Only `items` still lists a key whose object is missing."""
    listed = dict(holder.items()).get(key, pikepdf.Array())
    return list(listed) if isinstance(listed, pikepdf.Array) else [listed]


def _unpacked(stream: Object) -> bytes:
    try:
        return stream.read_bytes(pikepdf.StreamDecodeLevel.specialized)
    except (pikepdf.PdfError, pikepdf.DataDecodingError) as error:
        raise _Lost from error


def _check_jpeg(content: bytes) -> None:
    if JPEG_START not in content or JPEG_SCAN not in content or JPEG_WITHOUT_HEIGHT.search(content):
        raise _Lost
    if content.rfind(JPEG_END) > content.rfind(JPEG_SCAN):
        return
    # Some scanners leave out only the end marker. If data is missing too, the last row is plain grey.
    photo = JpegImagePlugin.JpegImageFile(BytesIO(content.rstrip(b"\0") + JPEG_END))
    photo.draft(None, (1, 1))
    if np.isin(np.asarray(photo)[-1], JPEG_FILL).all():
        raise _Lost


def _check_picture(picture: Object) -> None:
    filters, width, height = _listed(picture, "/Filter"), int(picture.Width), int(picture.Height)
    if width * height > MAX_PIXELS:  # PDFium draws it row by row, but checking would take it whole.
        return
    if filters[-1:] == ["/DCTDecode"]:
        with pikepdf.new() as scratch:
            _check_jpeg(_unpacked(scratch.make_stream(picture.read_raw_bytes(), Filter=filters[:-1])))
    elif LOSSLESS.issuperset(map(str, filters)):
        space = b"".join(each.unparse() for each in _listed(picture, "/ColorSpace")[:1])
        bits_per_row = width * CHANNELS.get(space, 1) * int(picture.get("/BitsPerComponent", 1))
        if 8 * len(_unpacked(picture)) < bits_per_row * (height - 1):  # A short last row hides nothing.
            raise _Lost
    if isinstance(mask := picture.get("/SMask"), Stream):
        _check_picture(mask)


def _ends_early(stream: Object) -> bool:
    """Whether zlib's data stops amid a block. A lost checksum is no loss."""
    if _listed(stream, "/Filter")[:1] != ["/FlateDecode"]:
        return False
    blocks = stream.read_raw_bytes()[2:]
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    inflater.decompress(blocks)
    return bool(blocks) and not inflater.eof and not blocks.rstrip(b"\r\n").endswith(ZLIB_FLUSH)


def _content_of(drawing: Object) -> bytes:
    parts = [drawing] if isinstance(drawing, Stream) else _listed(drawing, "/Contents")
    if not all(isinstance(part, Stream) for part in parts):
        raise _Lost
    content = b"\n".join(map(_unpacked, parts))
    if any(map(_ends_early, parts)):
        raise _Lost
    return content


def _is_wiped(content: bytes) -> bool:
    """Zeros after the last step are padding, and those in a string are text."""
    return WIPED in STRING.sub(b"", content.rstrip(b"\0\r\n ") or content)


def _names_placed_by(content: bytes) -> list[Any]:
    """Those of the pictures and drawings that it shows. Raises _Lost if it is garbled or breaks off."""
    with pikepdf.new() as scratch, warnings.catch_warnings(action="ignore"):
        try:
            steps = pikepdf.parse_content_stream(scratch.make_stream(content))
        except TypeError as error:  # A stray word within an array, or no drawing at all.
            if STRING.sub(b"", content).isascii():
                return []
            raise _Lost from error
        breaks_off = "EOF while reading" in "".join(scratch.get_warnings())
    names = [step.operator.unparse() for step in steps]
    # Careless programs write a stray word here and there, which every viewer passes over.
    strays = [name for name in names if name not in OPERATORS and name != INLINE_IMAGE]
    if breaks_off or 2 * len(strays) > len(names) or (INLINE_IMAGE not in names and _is_wiped(content)):
        raise _Lost
    return [step.operands[0] for step, name in zip(steps, names, strict=True) if name == b"Do"]


def _placed(name: Any, drawings: list[Object]) -> Object:
    """The picture or drawing of that name, from the resources of the first drawing that has one."""
    for drawing in drawings:
        placed = drawing.get("/Resources", Dictionary()).get("/XObject", Dictionary()).get(name)
        if isinstance(placed, Stream):
            return placed
    raise _Lost


def _check(drawing: Object, around: list[Object], seen: set[object]) -> None:
    """Checks a page, a field's appearance, or what those place. It may use the resources `around` it."""
    try:
        if drawing.get("/Subtype") == "/Image":
            _check_picture(drawing)
            return
        for name in _names_placed_by(_content_of(drawing)):
            placed = _placed(name, [drawing, *around])
            if placed.objgen not in seen:
                seen.add(placed.objgen)
                _check(placed, [drawing, *around], seen)
    except _Lost:
        raise
    except Exception:  # An object of an odd kind raises nearly any type, and proves no loss.
        return


def _appearances_on(page: Object) -> list[Object]:
    """The drawings of its fields and notes that a viewer shows."""
    appearances: list[Object] = []
    for annotation in annotations_of(page):
        with suppress(AttributeError, TypeError, ValueError):
            if not int(annotation.get("/F", 0)) & HIDDEN_FLAGS and isinstance(annotation.AP.N, Stream):
                appearances.append(annotation.AP.N)
    return appearances


def require_whole(page: Object) -> None:
    """Raises ImageError if something on the page would not be drawn."""
    try:
        for drawing in (page, *_appearances_on(page)):
            _check(drawing, [page], set())
    except _Lost as error:
        raise ImageError("the page's content is damaged, so some of it would be missing") from error
