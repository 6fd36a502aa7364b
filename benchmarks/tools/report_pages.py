"""The tables of docs/results/pages.md, for report.py."""

from collections import Counter

from benchmarks.common import load
from benchmarks.tools.report_reading import DEFAULT, accepted_shares, require_unchanged
from lenet.models.card import table


def documents_table() -> dict[str, str]:
    results = load("documents")
    require_unchanged(DEFAULT, results, "documents")
    sets = {name: Counter(each) for name, each in results["sets"].items()}
    peer, hard = load("img2table"), Counter(results["hard pages"])
    header = (
        "Set",
        "Pages",
        "Numbers",
        "Top-1",
        "Accepted: right, wrong",
        "Lost",
        "img2table",
        "RapidOCR",
        "Time against it",
    )
    rows = (
        (
            name,
            each["pages"],
            f"{each['numbers']:,}",
            f"{each['right'] / each['numbers']:.1%}",
            accepted_shares(each, each["numbers"]),
            f"{each['lost'] / each['numbers']:.1%}" if each["tables"] else "",
            f"{peer[name] / each['numbers']:.0%}" if name in peer else "",
            f"{each['peer_right'] / each['peer_numbers']:.0%}",
            f"{each['milliseconds'] / each['peer_milliseconds']:.2f}",
        )
        for name, each in sets.items()
    )
    sudoku, forms = sets["sudoku"], sets["composed forms"]
    notes = (
        f"{sudoku['whole']} of the {sudoku['pages']} sudokus are wholly right. "
        f"Of {forms['strangers']} pages of other forms, {forms['strangers_accepted']} were aligned.\n"
        f"Of the {hard['cells']} cells and fields of the hard pages, "
        f"{hard['accepted_wrong']} are accepted wrong and {hard['lost']} lost. "
        f"Of the {hard['must_read']} that must be read, {hard['must_read_accepted']} are accepted."
    )
    return {"documents": f"{table(header, rows)}\n\n{notes}\n\nOn {results['machine']}."}


def printed_table() -> dict[str, str]:
    results = load("printed")
    require_unchanged(DEFAULT, results, "printed")
    sets = {name: Counter(each) for name, each in results["sets"].items()}
    header = (
        "Set",
        "Pages",
        "Numbers",
        "Accepted right",
        "Accepted wrong",
        "Lost",
        "Of those that must be read",
    )
    rows = (
        (
            name,
            each["pages"],
            f"{each['numbers']:,}",
            f"{each['accepted_right'] / each['numbers']:.1%}",
            each["accepted_wrong"],
            each["lost"],
            f"{each['must_read_accepted'] / each['must_read']:.1%}" if each["must_read"] else "",
        )
        for name, each in sets.items()
    )
    pdfs, times = sets["pdfs"], results["milliseconds"]
    peers = " and ".join(f"{name} {right / pdfs['numbers']:.1%}" for name, right in results["peers"].items())
    notes = (
        f"Of the numbers in pdfs, lenet has {pdfs['right'] / pdfs['numbers']:.1%} in their cells, {peers}.\n"
        f"A page takes lenet {times['ours'] / pdfs['pages']:.0f} ms and pdfplumber "
        f"{times['pdfplumber'] / pdfs['pages']:.0f} ms."
    )
    return {"printed": f"{table(header, rows)}\n\n{notes}\n\nOn {results['machine']}."}


def facts_table() -> dict[str, str]:
    results = load("facts")
    require_unchanged(DEFAULT, results, "facts")
    sets = {
        name: {way: Counter(each) for way, each in ways.items()} for name, ways in results["sets"].items()
    }
    rows = (
        (
            name,
            way,
            f"{each['right'] / each['numbers']:.1%}",
            accepted_shares(each, each["numbers"]),
            f"{each['milliseconds'] / ways['no facts']['milliseconds']:.2f}" if each["milliseconds"] else "",
        )
        for name, ways in sets.items()
        for way, each in ways.items()
    )
    odd, header = (
        sets["mark sheets"]["facts"],
        ("Set", "With", "Top-1", "Accepted: right, wrong", "Time against none"),
    )
    note = f"Of {odd['odd']} strangers and miscounted totals, {odd['odd_accepted']} are accepted."
    return {"facts": f"{table(header, rows)}\n\n{note}"}
