"""PDFs with their own text, to test with. Places are in points from the top left, and y is the baseline."""

from io import BytesIO

import pikepdf
from pikepdf import Dictionary, Name
from PIL import ImageOps

from lenet.images.documents import pages_of

WIDTH, HEIGHT = 420, 300
LEFT, TOP, COLUMN, ROW = 30, 60, 95, 22
HEADER = ["Item", "North", "South"]
NAMES = ["Net sales", "Cost of sales", "Gross margin", "Other income", "Income taxes"]
FONTS = {"Sans": "Helvetica", "Serif": "Times-Roman", "Mono": "Courier", "Miscoded": "Helvetica-Bold"}


def text(x, y, words, size=10, font="Sans", style=""):
    hexadecimal = words.encode("cp1252").hex()
    return f"q BT {style} /{font} {size} Tf {x} {HEIGHT - y} Td <{hexadecimal}> Tj ET Q\n"


def line(x1, y1, x2, y2, width=0.6):
    return f"q {width} w {x1} {HEIGHT - y1} m {x2} {HEIGHT - y2} l S Q\n"


def white_box(left, top, right, bottom):
    return f"q 1 g {left} {HEIGHT - bottom} {right - left} {bottom - top} re f Q\n"


def place_of(row, column):
    """Where a cell's text starts. Row 0 is the header."""
    return LEFT + COLUMN * column + 14 * bool(column) + 4, TOP + ROW * row + 15


def table(rows, header=HEADER, names=NAMES, font="Sans", is_ruled=True):
    """The rows under a header, each after its name."""
    cells = [header, *([name, *row] for name, row in zip(names, rows, strict=False))]
    content = "".join(
        text(*place_of(row, column), cell, font=font)
        for row, own in enumerate(cells)
        for column, cell in enumerate(own)
    )
    right, bottom = LEFT + COLUMN * len(header), TOP + ROW * len(cells)
    if is_ruled:
        content += "".join(line(LEFT, y, right, y) for y in range(TOP, bottom + 1, ROW))
        content += "".join(line(x, TOP, x, bottom) for x in range(LEFT, right + 1, COLUMN))
    return content


def _to_unicode(names):
    pairs = "".join(f"<{ord(shown):02x}> <{ord(name):04x}>\n" for shown, name in names.items())
    ranges = "1 begincodespacerange <00> <ff> endcodespacerange"
    return f"begincmap {ranges} {len(names)} beginbfchar\n{pairs}endbfchar endcmap".encode()


def pdf_of(content, miscoded=None, picture=None, change=None):
    """`miscoded` says what the font Miscoded calls some characters. `picture` can be drawn as /Picture."""
    pdf = pikepdf.new()
    page = pdf.add_blank_page(page_size=(WIDTH, HEIGHT)).obj
    fonts = {
        f"/{name}": Dictionary(
            Type=Name.Font, Subtype=Name.Type1, BaseFont=Name(f"/{base}"), Encoding=Name.WinAnsiEncoding
        )
        for name, base in FONTS.items()
    }
    if miscoded:
        fonts["/Miscoded"].ToUnicode = pdf.make_stream(_to_unicode(miscoded))
    page.Resources, page.Contents = Dictionary(Font=Dictionary(fonts)), pdf.make_stream(content.encode())
    if picture:
        shape = {"Width": picture.width, "Height": picture.height, "BitsPerComponent": 8}
        image = pdf.make_stream(picture.tobytes(), Subtype=Name.Image, ColorSpace=Name.DeviceGray, **shape)
        page.Resources.XObject = Dictionary(Picture=image)
    if change:
        change(pdf, page)
    pdf.save(saved := BytesIO())
    return saved.getvalue()


def placed_picture(left, top, width, height):
    return f"q {width} 0 0 {height} {left} {HEIGHT - top - height} cm /Picture Do Q\n"


def picture_of(content, dots_per_inch=200):
    return ImageOps.scale(next(pages_of(pdf_of(content))).decoded().grey, dots_per_inch / 200)


def body_of(cells):
    """The label or the reason of each cell of the first table, without its header and its names."""
    body = [cell for cell in cells if cell.table == 0 and cell.row and cell.column]
    rows = sorted({cell.row for cell in body})
    return [[cell.label or cell.reject for cell in body if cell.row == row] for row in rows]
