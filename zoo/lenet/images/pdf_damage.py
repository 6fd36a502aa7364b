"""Finds what PDFium would leave off a page in silence. It reports no damage, so qpdf reads the page too."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

import pikepdf
from pikepdf import Name
from PIL import JpegImagePlugin

from lenet.errors import ImageError
from lenet.images.decoding import check_size

OPERATORS = frozenset(
    b"""b B b* B* BDC BI BMC BT BX c cm CS cs d d0 d1 Do DP EI EMC ET EX f F f* G g gs h i ID j J K k l m M MP
    n q Q re RG rg ri s S SC sc SCN scn sh T* Tc Td TD Tf Tj TJ TL Tm Tr Ts Tw Tz v w W W* y ' \"""".split()
)
LOSSLESS = {"/FlateDecode", "/LZWDecode", "/ASCII85Decode", "/ASCIIHexDecode"}
# qpdf's other warnings are of faults that lose nothing, such as a wrong length.
CUT_SHORT = re.compile("input stream is complete|EOF while reading|treating stream as empty")
# A figure among an XFA form's data. A lone 0 or 1 is a tick box.
XFA_FIGURE = re.compile(rb"<xfa:data\b.*?>(?![01]<)[^<>]*[0-9][^<>]*<.*?</xfa:data\b", re.DOTALL)


class _Lost(Exception):
    pass


def _is_only_xfa(pdf: pikepdf.Pdf) -> bool:
    """Most XFA forms also keep their pages and entries in the ordinary way, and those are read."""
    if (xfa := pdf.Root.get("/AcroForm", pikepdf.Dictionary()).get("/XFA")) is None:
        return False
    if pdf.Root.get("/NeedsRendering") or not (fields := pdf.acroform.fields):
        return True
    parts = [xfa] if isinstance(xfa, pikepdf.Stream) else xfa.as_list()
    data = b"".join(part.read_bytes() for part in parts if isinstance(part, pikepdf.Stream))
    return not any(field.is_text and field.value_as_string for field in fields) and bool(
        XFA_FIGURE.search(data)
    )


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


def _check_picture(picture: pikepdf.Object) -> None:
    check_size(int(picture.Width), int(picture.Height))
    filters = [str(each) for each in picture.get("/Filter", pikepdf.Array()).wrap_in_array().as_list()]
    if filters == ["/DCTDecode"]:  # qpdf would also refuse the stray bytes that many scanners write.
        photo = JpegImagePlugin.JpegImageFile(BytesIO(picture.read_raw_bytes()))
        photo.draft(None, (1, 1))
        photo.load()
    elif LOSSLESS.issuperset(filters):
        bits = int(picture.Width) * int(picture.Height) * int(picture.get("/BitsPerComponent", 1))
        if 8 * len(picture.read_bytes()) < bits:
            raise _Lost


def _check_drawing(drawing: pikepdf.Object, resources: pikepdf.Object, seen: set[tuple[int, int]]) -> None:
    """Of a page, or of a drawing that it places."""
    resources = drawing.get("/Resources", resources)
    steps = [
        each
        for each in pikepdf.parse_content_stream(drawing)
        if isinstance(each, pikepdf.ContentStreamInstruction)
    ]
    names = [step.operator.unparse() for step in steps]
    strays = [name for name in names if name not in OPERATORS]
    # Careless programs write a stray word here and there, which every viewer passes over.
    if 2 * len(strays) > len(names) or not all(name.isascii() for name in strays):
        raise _Lost
    for step, name in zip(steps, names, strict=True):
        if name == b"Do" and (placed := resources.XObject[str(step.operands[0])]).objgen not in seen:
            seen.add(placed.objgen)
            if placed.Subtype == Name.Image:
                _check_picture(placed)
            else:
                _check_drawing(placed, resources, seen)


def require_whole(pdf: pikepdf.Pdf, number: int) -> None:
    pdf.get_warnings()  # This forgets those of other pages.
    try:
        page = pdf.pages[number].obj
        # Only `items` lists a key whose object is missing.
        contents = dict(page.items()).get("/Contents", pikepdf.Array())
        if not all(isinstance(part, pikepdf.Stream) for part in contents.wrap_in_array().as_list()):
            raise _Lost
        with warnings.catch_warnings(action="ignore"):
            _check_drawing(page, pikepdf.Dictionary(), set())
        if CUT_SHORT.search("\n".join(pdf.get_warnings())):
            raise _Lost
    except ImageError:
        raise
    except Exception as error:  # A missing object raises nearly any type.
        raise ImageError("the page's content is damaged, so some of it would be missing") from error
