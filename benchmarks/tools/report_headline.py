"""The README's one table of figures, for report.py."""

from collections import Counter

from benchmarks.common import load
from benchmarks.tools.report_reading import DEFAULT
from lenet.models.card import table
from lenet.models.names import ALIASES, DEFAULT_MODEL

CROPS = {
    "receipts": "numbers cut from printed receipts",
    "cheques": "handwritten amounts cut from cheques",
    "lcd": "electricity meters, some barely legible",
}
PAGES = {
    ("printed", "pdfs"): "tables in PDFs that hold their text",
    ("documents", "reports"): "tables in pictures of printed reports",
    ("documents", "weather"): "tables in old printed weather records",
}


def _row(command: str, content: str, total: int, right: int, wrong: int) -> tuple[str, ...]:
    shares = (right / total, wrong / total, 1 - (right + wrong) / total)
    return f"lenet {command}", content, f"{total:,}", *(f"{share:.1%}" for share in shares)


def headline_table() -> dict[str, str]:
    digits = load("accuracy")["models"][ALIASES[DEFAULT_MODEL]]
    accepted, total = digits["real_accepted"]
    wrong, _ = digits["real_accepted_wrong"]
    rows = [_row("classify", "single digits in photos, scans and drawings", total, accepted - wrong, wrong)]

    readers = load("readers")
    for name, content in CROPS.items():
        counts = readers["models"][DEFAULT][name]
        total = readers["images"][name]
        rows.append(_row("read", content, total, counts["accepted_right"], counts["accepted_wrong"]))

    for (benchmark, name), content in PAGES.items():
        counts = Counter(load(benchmark)["sets"][name])
        total = counts["numbers"]
        rows.append(_row("table", content, total, counts["accepted_right"], counts["accepted_wrong"]))

    header = ("Command", "On", "Numbers", "Accepted and right", "Accepted and wrong", "Not accepted")
    return {"headline": table(header, rows)}
