"""Finds what PDFium would leave off a page in silence. It reports no damage, so qpdf reads the page too."""

import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any, cast

import pikepdf
from pikepdf import Name, Object
from PIL import JpegImagePlugin

from lenet.errors import ImageError
from lenet.images.decoding import MAX_PIXELS

OPERATORS = frozenset(
    b"""b B b* B* BDC BI BMC BT BX c cm CS cs d d0 d1 Do DP EI EMC ET EX f F f* G g gs h i ID j J K k l m M MP
    n q Q re RG rg ri s S SC sc SCN scn sh T* Tc Td TD Tf Tj TJ TL Tm Tr Ts Tw Tz v w W W* y ' \"""".split()
)
LOSSLESS = {"/FlateDecode", "/LZWDecode", "/ASCII85Decode", "/ASCIIHexDecode", "/RunLengthDecode"}
COLOURS = {b"/DeviceRGB": 3, b"/DeviceCMYK": 4}
FLUSHED, WIPED = b"\0\0\xff\xff", bytes(16)  # how zlib ends a whole block; what a failing disk leaves
NOTHING, STRING = pikepdf.Dictionary(), re.compile(rb"\(.*?(?<!\\)\)", re.DOTALL)
INLINE, UNPACK = b"INLINE IMAGE", pikepdf.StreamDecodeLevel.specialized
# A figure among an XFA form's data. A lone 0 or 1 is a tick box.
XFA_FIGURE = re.compile(rb"<xfa:data\b.*?>(?![01]<)[^<>]*[0-9][^<>]*<.*?</xfa:data\b", re.DOTALL)


def _require(is_whole: object) -> None:
    if not is_whole:
        raise ValueError


def _listed(holder: Object, key: str) -> list[Any]:
    """One object or an array of them. Only `items` still lists a key whose object is missing."""
    return list(dict(holder.items()).get(key, pikepdf.Array()).wrap_in_array())


def _is_only_xfa(pdf: pikepdf.Pdf) -> bool:
    """Most XFA forms also keep their pages and entries in the ordinary way, and those are read."""
    if "/XFA" not in (form := pdf.Root.get("/AcroForm", NOTHING)):
        return False
    if pdf.Root.get("/NeedsRendering") or not (fields := pdf.acroform.fields):
        return True
    data = b"".join(part.read_bytes() for part in _listed(form, "/XFA") if isinstance(part, pikepdf.Stream))
    is_filled = any(field.value_as_string for field in fields if field.is_text or field.is_choice)
    return not is_filled and bool(XFA_FIGURE.search(data))


@contextmanager
def open_to_check(source: str | bytes) -> Iterator[pikepdf.Pdf]:
    try:
        pdf = pikepdf.open(BytesIO(source) if isinstance(source, bytes) else source)
        is_only_xfa = _is_only_xfa(pdf)
    except Exception as error:  # A wrong kind of object raises nearly any type.
        raise ImageError("the PDF is damaged; print it to a new PDF") from error
    with pdf:
        if is_only_xfa:
            raise ImageError("the PDF is an XFA form, which only Adobe's viewer shows; print it to a new PDF")
        yield pdf


def _check_picture(picture: Object) -> None:
    filters, pixels = list(map(str, _listed(picture, "/Filter"))), int(picture.Width) * int(picture.Height)
    colours = COLOURS.get(b"".join(each.unparse() for each in _listed(picture, "/ColorSpace")[:1]), 1)
    if pixels > MAX_PIXELS:  # PDFium draws it row by row, but checking would take it whole.
        return
    if filters[-1:] == ["/DCTDecode"]:  # qpdf would also refuse the stray bytes that many scanners write.
        with pikepdf.new() as scratch:
            packed = scratch.make_stream(picture.read_raw_bytes(), Filter=_listed(picture, "/Filter")[:-1])
            photo = JpegImagePlugin.JpegImageFile(BytesIO(packed.read_bytes(UNPACK)))
        photo.draft(None, (1, 1))
        photo.load()
    elif LOSSLESS.issuperset(filters):
        bits = pixels * colours * int(picture.get("/BitsPerComponent", 1))
        _require(8 * len(picture.read_bytes(UNPACK)) >= bits)
    if isinstance(mask := picture.get("/SMask"), pikepdf.Stream):
        _check_picture(mask)


def _unpacked(pdf: pikepdf.Pdf, stream: Object) -> bytes:
    pdf.get_warnings()  # This forgets the earlier ones.
    content = stream.read_bytes(UNPACK)
    ends_early = "input stream is complete" in "".join(pdf.get_warnings())
    if ends_early and FLUSHED not in (raw := stream.read_raw_bytes())[-6:]:  # Some lack only the checksum.
        (inflater := zlib.decompressobj(-zlib.MAX_WBITS)).decompress(raw[2:])
        _require(inflater.eof)
    return content


def _check_drawing(pdf: pikepdf.Pdf, drawing: Object, around: list[Object], seen: set[object]) -> None:
    """Of a page, a field, or what those place. It may use the resources of those `around` it."""
    if drawing.get("/Subtype") == "/Image":
        return _check_picture(drawing)
    parts = [drawing] if isinstance(drawing, pikepdf.Stream) else _listed(drawing, "/Contents")
    content, around = b"\n".join(_unpacked(pdf, part) for part in parts), [drawing, *around]
    with pikepdf.new() as scratch, warnings.catch_warnings(action="ignore"):
        steps = pikepdf.parse_content_stream(scratch.make_stream(content))
        _require("EOF while reading" not in "".join(scratch.get_warnings()))
    names = [step.operator.unparse() for step in steps]
    strays = [name for name in names if name not in OPERATORS and name != INLINE]
    # Careless programs write a stray word here and there, which every viewer passes over.
    _require(2 * len(strays) <= len(names) and all(name.isascii() for name in strays))
    _require(INLINE in names or WIPED not in STRING.sub(b"", content))
    known = [each.get("/Resources", NOTHING).get("/XObject", NOTHING) for each in around]
    for name, step in zip(names, steps, strict=True):
        if isinstance(step, pikepdf.ContentStreamInlineImage) and step.iimage.filters == ["/FlateDecode"]:
            step.iimage.read_bytes()
        elif name == b"Do":
            placed = next(each[key] for each in known if (key := cast(Name, step.operands[0])) in each)
            if placed.objgen not in seen:
                seen.add(placed.objgen)
                _check_drawing(pdf, placed, around, seen)


def require_whole(pdf: pikepdf.Pdf, number: int) -> None:
    try:
        page = pdf.pages[number].obj
        notes = (each for each in page.get("/Annots", pikepdf.Array()).as_list() if each is not None)
        looks = (each.get("/AP", NOTHING).get("/N") for each in notes)
        for drawing in (page, *(each for each in looks if isinstance(each, pikepdf.Stream))):
            _check_drawing(pdf, drawing, [page], set())
    except Exception as error:  # A missing object raises nearly any type.
        raise ImageError("the page's content is damaged, so some of it would be missing") from error
