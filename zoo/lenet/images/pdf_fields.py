"""The fields of a fillable PDF, as its objects state them."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pikepdf
from pikepdf import Array, Dictionary, Object

COMB_FLAG = 1 << 24
LONGEST_CHAIN = 32  # of parents. Real forms have a few, and damaged ones may have a loop.
# A figure among an XFA form's data. A lone 0 or 1 is a tick box.
XFA_FIGURE = re.compile(rb"<xfa:data\b.*?>(?![01]<)[^<>]*[0-9][^<>]*<.*?</xfa:data\b", re.DOTALL)


class Widget(NamedTuple):
    """A field's box on a page. It inherits what it does not state from its parents."""

    chain: list[Object]  # itself, its parent, and so on

    def get(self, key: str) -> Any:
        return next((each[key] for each in self.chain if key in each), None)

    @property
    def name(self) -> str:
        return ".".join(str(each.T) for each in reversed(self.chain) if "/T" in each)

    @property
    def is_text(self) -> bool:
        return bool(self.get("/FT") == "/Tx")

    @property
    def cells(self) -> int:
        """More than 1 for a comb, which has a cell for each character."""
        flags, length = self.get("/Ff"), self.get("/MaxLen")
        is_comb = isinstance(flags, int) and flags & COMB_FLAG and isinstance(length, int)
        return max(length, 1) if is_comb else 1


def annotations_of(page: Object) -> list[Dictionary]:
    """Without the nulls that programs leave where they have deleted one."""
    listed = page.get("/Annots")
    return [each for each in listed if isinstance(each, Dictionary)] if isinstance(listed, Array) else []


def widgets_of(page: Object) -> Iterator[Widget]:
    for annotation in annotations_of(page):
        if annotation.get("/Subtype") == "/Widget":
            chain: list[Object] = [annotation]
            while isinstance(parent := chain[-1].get("/Parent"), Dictionary) and len(chain) < LONGEST_CHAIN:
                chain.append(parent)
            yield Widget(chain)


def _all_widgets(pdf: pikepdf.Pdf) -> list[Widget]:
    return [widget for page in pdf.pages for widget in widgets_of(page.obj)]


def has_clashing_fields(pdf: pikepdf.Pdf) -> bool:
    """Whether two fields have one name and different values, as when filled copies of a form are joined."""
    values: dict[str, Any] = {}
    return any(values.setdefault(each.name, each.get("/V")) != each.get("/V") for each in _all_widgets(pdf))


def separate_fields(pdf: pikepdf.Pdf) -> None:
    """Makes each widget a field with a name of its own. PDFium shows one value for all fields of a name."""
    for number, widget in enumerate(_all_widgets(pdf)):
        widget.chain[0].T = str(number)
        if (kind := widget.get("/FT")) is not None:
            widget.chain[0].FT = kind
    if isinstance(form := pdf.Root.get("/AcroForm"), Dictionary):
        form.Fields = Array()  # PDFium then takes each page's fields from its widgets.


def is_only_xfa(pdf: pikepdf.Pdf) -> bool:
    """Whether the pages or the entries exist only as XFA. Most XFA forms keep them the ordinary way too."""
    form = pdf.Root.get("/AcroForm")
    if not isinstance(form, Dictionary) or "/XFA" not in form:
        return False
    if pdf.Root.get("/NeedsRendering"):
        return True
    values = [widget.get("/V") for widget in _all_widgets(pdf) if widget.get("/FT") in ("/Tx", "/Ch")]
    if not values or any(value not in (None, "") for value in values):
        return False  # It was flattened, or its ordinary fields are filled in.
    parts = (part for part in form.XFA.wrap_in_array() if isinstance(part, pikepdf.Stream))
    return bool(XFA_FIGURE.search(b"".join(part.read_bytes() for part in parts)))
