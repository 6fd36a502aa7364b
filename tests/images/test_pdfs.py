"""PDFs as programs really write them, and as disks really spoil them."""

import warnings
import zlib
from contextlib import closing
from io import BytesIO

import pikepdf
import pytest
from helpers import encoded, run_lenet, typed
from pikepdf import Array, Dictionary, Name

import lenet
from lenet.images.decoding import PAGE_PIXELS
from lenet.images.documents import pages_of
from lenet.images.pdf import Pdf

TEXT = b"BT /F 32 Tf 90 60 Td (4821) Tj ET\n"
PADDED = b"".join(b"%d 0 m n\n" % step for step in range(400)) + TEXT
PACKED, FLATE = zlib.compress(PADDED), {"Filter": Name.FlateDecode}
FONTS = Dictionary(F=Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica))
SCAN = typed("4821")
JPEG, PLACED = encoded(SCAN, "JPEG"), b"260 0 0 110 30 15 cm /Scan Do"


def pdf_with(content=TEXT, change=lambda pdf, page: None, **keys):
    pdf = pikepdf.new()
    page = pdf.add_blank_page(page_size=(324, 144)).obj
    page.Resources, page.Contents = Dictionary(Font=FONTS), pdf.make_stream(content, **keys)
    change(pdf, page)
    as_it_is = {"compress_streams": False, "stream_decode_level": pikepdf.StreamDecodeLevel.none}
    with warnings.catch_warnings(action="ignore"):  # About fields that the AcroForm does not list.
        pdf.save(saved := BytesIO(), **as_it_is)
    return saved.getvalue()


def scanned(content, kind):
    def add_picture(pdf, page):
        shape = {"Width": SCAN.width, "Height": SCAN.height, "BitsPerComponent": 8}
        scan = pdf.make_stream(content, Subtype=Name.Image, ColorSpace=Name.DeviceGray, Filter=kind, **shape)
        page.Resources.XObject = Dictionary(Scan=scan)

    return pdf_with(PLACED, add_picture)


def form(value="4821", is_drawn=True, has_acroform=True, xfa=None, is_dynamic=False):
    def add_field(pdf, page):
        field = Dictionary(Type=Name.Annot, Subtype=Name.Widget, FT=Name.Tx, T="total", V=value, F=4)
        field.Rect, field.DA = Array([0, 0, 324, 144]), "/Helv 32 Tf 0 g"
        if is_drawn:
            look = {"Subtype": Name.Form, "BBox": field.Rect, "Resources": Dictionary(Font=FONTS)}
            field.AP = Dictionary(N=pdf.make_stream(TEXT, **look))
        page.Annots = Array([pdf.make_indirect(field)])
        if has_acroform:
            pdf.Root.AcroForm = Dictionary(Fields=page.Annots)
        if xfa:
            data = pdf.make_stream(b"<xfa:data><form><total\n>%b</total\n></form></xfa:data>" % xfa)
            pdf.Root.AcroForm.XFA, pdf.Root.NeedsRendering = Array(["datasets", data]), is_dynamic

    return pdf_with(b"", add_field)


def joined_copies(*values, has_parents=False):
    """Filled copies of one form, a page each. Only the first is listed in the AcroForm."""

    def add_copies(pdf, first):
        for value in values:
            widget = pdf.make_indirect(Dictionary(Subtype=Name.Widget, F=4, Rect=Array([0, 0, 324, 144])))
            field = pdf.make_indirect(Dictionary(Kids=Array([widget]))) if has_parents else widget
            field.FT, field.T, field.V, field.DA = Name.Tx, "total", value, "/F 32 Tf 0 g"
            if has_parents:
                widget.Parent = field
            pdf.add_blank_page(page_size=(324, 144)).Annots = Array([widget])
            if "/AcroForm" not in pdf.Root:
                pdf.Root.AcroForm = Dictionary(
                    Fields=[field], NeedAppearances=True, DR=Dictionary(Font=FONTS)
                )
        del pdf.pages[0]

    return pdf_with(b"", add_copies)


def with_leftover_xfa(pdf, page):
    data = pdf.make_stream(b"<xfa:data><total>4821</total></xfa:data>")
    pdf.Root.AcroForm = Dictionary(Fields=Array(), XFA=data)


def with_a_broken_hidden_note(pdf, page):
    look = Dictionary(N=pdf.make_stream(PACKED[::-1], **FLATE))
    page.Annots = Array([None, 7, Dictionary(Subtype=Name.Stamp, F=2, AP=look)])


def with_height(jpeg, height):
    at = jpeg.index(b"\xff\xc0") + 5
    return jpeg[:at] + height.to_bytes(2) + jpeg[at + 2 :]


RULE = b"q 300 0 0 0.5 12 20 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /Fl ID %b\nEI Q" % zlib.compress(b"\0")
ORDINARY = {
    "text before the header": b"<html>Your download starts now.</html>\n" * 20 + pdf_with(),
    "a rule as an inline image": pdf_with(TEXT + RULE),
    "a scan without its end marker": scanned(JPEG[:-2], Name.DCTDecode),
    "a scan with a bad height": scanned(with_height(JPEG, 0xFFFF), Name.DCTDecode),
    "a scan a byte short": scanned(zlib.compress(SCAN.tobytes()[:-1]), Name.FlateDecode),
    "a flattened form with leftover XFA": pdf_with(change=with_leftover_xfa),
    "a broken note that is hidden": pdf_with(change=with_a_broken_hidden_note),
    "zeros as padding": pdf_with(TEXT + bytes(99)),
    "a field": form(),
    "a field that lost its AcroForm": form(has_acroform=False),
    "a field that only has its value": form(is_drawn=False, has_acroform=False),
    "an XFA form with ordinary fields too": form(xfa=b"4821"),
    "packed": pdf_with(PACKED, **FLATE),
    "no checksum": pdf_with(PACKED[:-4], **FLATE),
    "a scan within two filters": scanned(zlib.compress(JPEG), Array([Name.FlateDecode, Name.DCTDecode])),
    "a wrong length": pdf_with(TEXT).replace(b"/Length %d" % len(TEXT), b"/Length %d" % (len(TEXT) - 9)),
    "a lost index": pdf_with(TEXT).replace(b"startxref", b"startxxxx"),
    "a stray word in an array": pdf_with(b"[nan] 0 d " + TEXT),
    "a stray word": pdf_with(b"nan " + TEXT),
    "a scan": scanned(zlib.compress(SCAN.tobytes()), Name.FlateDecode),
    "a scan with stray bytes": scanned(JPEG[:-2] + b"\0\1\2" + JPEG[-2:], Name.DCTDecode),
    "a large photo at 72 dpi": encoded(SCAN.resize((5200, 2200)), "PDF", resolution=72),
}
DAMAGED = {
    "garbled": pdf_with(PACKED[::-1], **FLATE),
    "cut short": pdf_with(PACKED[: len(PACKED) // 2], **FLATE),
    "its filter lost": pdf_with(PACKED),
    "no drawing at all": pdf_with(b"this is no content"),
    "its content lost": pdf_with().replace(b"/Contents 4 0 R", b"/Contents 9 0 R"),
    "its picture lost": pdf_with(PLACED),
    "half a photo": scanned(JPEG[: len(JPEG) // 2], Name.DCTDecode),
    "half a packed photo": scanned(zlib.compress(JPEG[:900]), Array([Name.FlateDecode, Name.DCTDecode])),
    "a scan with no height": scanned(with_height(JPEG, 0), Name.DCTDecode),
    "wiped": pdf_with(bytes(len(TEXT))),
    "a garbled field": form().replace(TEXT, bytes(range(128, 128 + len(TEXT)))),
    "half wiped": pdf_with(TEXT + bytes(99) + TEXT),
    "a photo that is half wiped": scanned(JPEG[: len(JPEG) // 2].ljust(len(JPEG), b"\0"), Name.DCTDecode),
    "a garbled scan": scanned(PACKED[::-1], Name.FlateDecode),
    "too few pixels": scanned(zlib.compress(bytes(99)), Name.FlateDecode),
}


@pytest.mark.parametrize("kind", ORDINARY)
def test_a_pdf_is_read_as_a_viewer_shows_it(kind):
    assert [item.label for item in lenet.read(ORDINARY[kind])] == ["4821"]


@pytest.mark.parametrize("kind", DAMAGED)
def test_a_damaged_page_is_no_blank_page(kind):
    with pytest.raises(lenet.ImageError, match="content is damaged"):
        lenet.read(DAMAGED[kind])


@pytest.mark.parametrize(
    "content",
    [
        pdf_with(b""),
        pdf_with(change=lambda pdf, page: page.__delitem__("/Contents")),
        form("", False, xfa=b"0"),
    ],
    ids=["empty content", "no content", "an XFA form that is not filled in"],
)
def test_a_blank_page_is_no_damaged_page(content):
    assert [item.reject for item in lenet.read(content)] == ["blank"]


@pytest.mark.parametrize("is_dynamic", [False, True])
def test_a_form_that_only_xfa_holds_is_named(is_dynamic):
    done = run_lenet("read", "-", stdin=form("", False, xfa=b"4821", is_dynamic=is_dynamic))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "XFA form" in done.stderr


def test_a_large_page_is_drawn_no_larger_than_it_is_read_and_keeps_its_200_dpi():
    page = next(pages_of(ORDINARY["a large photo at 72 dpi"])).decoded()
    assert page.size == (14444, 6111)
    assert page.grey.width * page.grey.height == pytest.approx(PAGE_PIXELS, rel=0.002)


def test_a_page_that_is_counted_and_missing_fails_alone():
    items = lenet.Reader().read_many([pdf_with().replace(b"/Count 1", b"/Count 2")])
    assert [item.label or item.error for item in items] == ["4821", "page 2: the page is damaged"]


def test_a_name_may_start_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "~scan.pdf").write_bytes(pdf_with())
    assert [(item.source, item.label) for item in lenet.read("~scan.pdf")] == [("~scan.pdf", "4821")]


def test_the_hard_files_are_read(data_set):
    folder = data_set("hard-files")
    done = run_lenet("read", *(path.name for path in folder.iterdir()), "--csv", cwd=folder)
    assert [line.split(",")[2] for line in done.stdout.splitlines()[1:]] == ["4821"] * 4


@pytest.mark.parametrize("has_parents", [False, True])
def test_joined_copies_of_a_form_each_show_their_own_value(has_parents):
    items = lenet.read(joined_copies("4821", "5930", "", has_parents=has_parents))
    assert [item.label or item.reject for item in items] == ["4821", "5930", "blank"]


def test_a_page_with_its_own_unit_has_200_dpi_too():
    def in_tens_of_points(pdf, page):
        page.MediaBox, page.UserUnit = Array([0, 0, 32.4, 14.4]), 10

    small = pdf_with(b"0.1 0 0 0.1 0 0 cm " + TEXT, in_tens_of_points)
    assert next(pages_of(small)).decoded().size == (900, 400)
    assert [item.label for item in lenet.read(small)] == ["4821"]


def test_an_image_that_quotes_a_pdfs_header_is_an_image():
    assert [item.label for item in lenet.read(encoded(SCAN, "JPEG", comment="%PDF-1.7"))] == ["4821"]


def test_a_field_inherits_from_all_its_parents():
    def add_field(pdf, page):
        top = pdf.make_indirect(Dictionary(T="form", FT=Name.Tx, Ff=1 << 24, MaxLen=6))
        parent = pdf.make_indirect(Dictionary(T="id", Parent=top))
        widget = Dictionary(Subtype=Name.Widget, Parent=parent, Rect=Array([72, 108, 0, 144]))
        page.Annots = Array([None, Dictionary(Subtype=Name.Widget, FT=Name.Tx), widget])

    with closing(Pdf(pdf_with(b"", add_field))) as pdf:
        assert pdf.text_fields(0) == [("form.id", (0, 0, 200, 100), 6)]


def test_the_hard_documents_are_read(data_set):
    files = sorted(data_set("hard-documents").glob("*.pdf"))
    labels = [item.label for item in lenet.Reader().read_many(files)]
    assert labels == ["4821", "4821", "4821", "5930", "4821", "4821"]


def test_a_file_that_only_pdfium_repairs_is_drawn(data_set):
    (taken,) = pages_of(data_set("real-pages") / "pdfs" / "agriculture.pdf")
    assert sum(taken.decoded().grey.histogram()[:128]) > 10_000  # pixels of ink
