"""How the review page names an item, its page and its person."""

from lenet.documents.results import Cell, Field
from lenet.reading.result import Reading
from lenet.web.review.items import Item


def page_name(item: Item) -> str:
    source = item.source or ""
    return f"{source}, page {item.page + 1}" if isinstance(item, Reading) else source


def term_name(item: Item) -> str:
    """A field's name, or a cell's row and column. It is empty for other items."""
    if isinstance(item, Cell) and item.row is not None and item.column is not None:
        return f"row {item.row + 1}, column {item.column + 1}"
    return item.field if isinstance(item, Field) else ""


def where(item: Item) -> str:
    table = f"table {item.table + 1}" if isinstance(item, Cell) and item.table is not None else ""
    return ", ".join(filter(None, (page_name(item), table, term_name(item))))


def name_in(item: Item) -> str:
    """What the roster has beside the item's number."""
    entry = getattr(item, "entry", None) or {}
    return ", ".join(filter(None, entry.values()))
