"""What a typed text makes of one item, and what the item's grammar and facts say against it."""

import json
import logging
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lenet.documents.results import NO_NUMBER, Boxed
from lenet.errors import LenetError, UsageError
from lenet.models.catalogue import model_info
from lenet.models.names import DEFAULT_READER
from lenet.reading.decoding.grammars import settled
from lenet.reading.decoding.transducer import Transducer, answer_to
from lenet.reading.expected import grammar_for
from lenet.reading.result import Reading
from lenet.web.review.items import Item, Keys, Line, lacks_a_table

_DIGITS_AND_MARKS = r"[-+.,'/:=*#$€£¥₹%°() 0-9]*"
_NUMBER = re.compile(rf"{_DIGITS_AND_MARKS}[0-9]{_DIGITS_AND_MARKS}([eE][-+]?[0-9]+)?")
_GAP_BETWEEN_NUMBERS = re.compile(r"[0-9] +(?![0-9]{3}(?![0-9]))[0-9]")  # one that cannot part thousands
# Raised points, and the dashes and the minus sign of print, as the reader spells them.
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("\u00b7\u2219\u22c5", ".") | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
)
# These say how the page is written. A guess and an entry are labels, with a point and a minus sign.
NOTATION_KEYS = ("decimal_mark", "brackets")
LONGEST_LABEL = 200  # characters


class Verdict(NamedTuple):
    changes: Keys  # to the item's line
    objection: str | None = None  # which the person may overrule


def is_a_dash(text: str) -> bool:
    return set(text.translate(_PLAIN_MARKS)) == {"-"}


def is_a_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def text_of(line: Line) -> str:
    """What the field holds when the item is shown: its answer so far, or else the reader's guess."""
    item, marks = line.item, line.marks
    if marks.typed_rows:
        return "\n".join("; ".join(row) for row in marks.typed_rows)
    if marks.withheld:
        return marks.withheld.label
    if item.reject == "text":
        return str(line.keys.get("words") or "")
    return item.label or ("" if marks.reviewed else item.best or "")


def _require_plain(text: str) -> None:
    if len(text) > LONGEST_LABEL or not text.isprintable():
        raise UsageError(f"an entry is one line of at most {LONGEST_LABEL} characters")


class Judge:
    """Holds typed texts against the grammars and facts that their items were read with."""

    def __init__(self, homes: Sequence[Path]) -> None:
        """`homes` are the folders from which a roster's path may start, besides the current one."""
        self._homes = (Path(), *homes)
        self._labels = model_info(DEFAULT_READER).labels
        self._compiled = cache(self._compile)

    def _compile(self, expects: str) -> Transducer | None:
        """The grammar for an item's `expects`, given as JSON. It does without a roster that is lost."""
        keys = json.loads(expects)
        for key in NOTATION_KEYS:
            keys.pop(key, None)
        roster = keys["one_of"] if isinstance(keys.get("one_of"), str) else ""
        home = next((home for home in self._homes if (home / roster).is_file()), Path())
        try:
            return grammar_for(keys, self._labels, home=home)
        except (LenetError, TypeError) as error:
            logging.getLogger("lenet").warning(f"some entries cannot be checked: {error}")
            return self._compile(json.dumps(keys | {"one_of": None})) if roster else None

    def _grammar_of(self, item: Item) -> Transducer | None:
        expects = getattr(item, "expects", None)
        return self._compiled(json.dumps(expects)) if expects else None

    def fits_its_grammar(self, item: Item) -> bool:
        grammar = self._grammar_of(item)
        if not grammar or not item.label:
            return True
        return bool(answer_to(item.label, grammar))

    def verdict(self, line: Line, text: str | None) -> Verdict:
        """The verdict on a typed text. None says that the item is no number."""
        item = line.item
        if lacks_a_table(item):
            return Verdict({"typed_rows": self._rows_in(text or ""), "reviewed": True})
        if text is None:
            erased = "" if line.is_open else text_of(line)
            objection = f"This erases {erased}." if erased else None
            return Verdict(self._changes(item, reject=NO_NUMBER), objection)
        text = text.strip()
        _require_plain(text)
        if not text:
            raise UsageError("type what is written, or choose No number (Esc)")
        if not isinstance(item, Reading):
            return Verdict(self._changes(item, label=text))
        if self._is_meant_as_a_number(line, text):
            return self._as_a_number(item, text.translate(_PLAIN_MARKS))
        return self._as_words(item, text)

    def _is_meant_as_a_number(self, line: Line, text: str) -> bool:
        """In a cell of text, such as a date, digits stay words unless they are a new and valid number."""
        plain = text.translate(_PLAIN_MARKS)
        if not is_a_number(plain):
            return False
        if line.item.reject != "text":
            return True
        grammar = self._grammar_of(line.item)
        is_new = text != text_of(line)
        is_valid = not grammar or answer_to(plain, grammar) is not None
        return is_new and is_valid

    def _as_words(self, item: Reading, text: str) -> Verdict:
        """A dash or a sign is taken at once. Letters or digits where a number was expected may be a slip."""
        expects_words = item.reject == "text" or text == getattr(item, "words", None)
        may_be_a_slip = not expects_words and any(map(str.isalnum, text))
        if may_be_a_slip and not isinstance(item, Boxed):
            raise UsageError("a number needs a digit, and has no letters")
        objection = "This will be kept as words, and not as a number." if may_be_a_slip else None
        return Verdict(self._changes(item, reject="text", words=text), objection)

    def _as_a_number(self, item: Reading, text: str) -> Verdict:
        grammar = self._grammar_of(item)
        if not grammar:
            return Verdict(self._changes(item, label=text))
        answer = answer_to("".join(text.split()), grammar)
        if not answer:
            # If it is overruled, half a mark typed as 7,5 must still be a number in the workbook.
            return Verdict(
                self._changes(item, label=self._as_a_decimal(text)), "This does not fit the grammar."
            )
        if answer != settled(answer):
            return Verdict(self._changes(item, label=text), "A mark here has two meanings.")
        broken_fact = grammar.facts.broken_by(answer)
        changes = self._changes(item, label=answer)
        if broken_fact:
            return Verdict(changes, f"{broken_fact.capitalize()}.")
        if _GAP_BETWEEN_NUMBERS.search(text):
            return Verdict(changes, f"This will be kept as one number, {answer}.")
        return Verdict(changes)

    def _rows_in(self, text: str) -> list[list[str]]:
        """A typed table's cells. Tabs or semicolons part them, or spaces if it has neither."""
        separator = "[\t;]" if re.search("[\t;]", text) else " +"
        lines = [line.strip(" ") for line in text.splitlines() if line.strip()]
        if not lines:
            raise UsageError("type the table's rows, or dismiss the page")
        return [[self._cell_of(cell.strip()) for cell in re.split(separator, line)] for line in lines]

    def _cell_of(self, text: str) -> str:
        _require_plain(text)
        return self._as_a_decimal(text)

    def _as_a_decimal(self, text: str) -> str:
        """The text as a label, if it is a number that can mean only one thing. Any other stays as it is."""
        grammar = self._compiled(json.dumps({"grammar": "decimal"}))
        answer = answer_to(text.translate(_PLAIN_MARKS), grammar) if grammar else None
        return answer if answer and answer == settled(answer) else text

    def _changes(
        self, item: Item, label: str | None = None, reject: str | None = None, words: str | None = None
    ) -> Keys:
        """The keys that make this the item's checked answer, and clear what was said of the old one."""
        changes: Keys = {"label": label, "reject": reject, "words": words, "reviewed": True}
        changes |= dict.fromkeys(("error", "note", "withheld"))
        if isinstance(item, Reading) and item.entry:  # The name beside it must be the new number's.
            grammar = self._grammar_of(item)
            roster = grammar.facts.roster if grammar else None
            known = (roster.entry_for(label) if roster else None) or {}
            changes["entry"] = {header: known.get(header, "") for header in item.entry}
        return changes
