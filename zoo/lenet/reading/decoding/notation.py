"""How to take the marks that have two meanings: those of 1,250 and 1.250, and the brackets of (436)."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from lenet.errors import UsageError

DECIMAL_MARKS = ("point", "comma")
BRACKETS = ("minus", "ignore")
EITHER = "either"  # as a decimal mark: both are one, as the number is known to have decimals
UNKNOWN = "unknown"  # The page does not show it, so a number that depends on it waits for a flag.

# What a grammar writes for a mark with two meanings.
UNSURE_POINT = "point or separator"  # 1,250
UNSURE_DASH = "guard or minus"  # 500-
UNSURE_BRACKETS = "minus or aside"  # (436)
LIKELIER = {UNSURE_POINT: ".", UNSURE_DASH: "", UNSURE_BRACKETS: "-"}
# An item's `note` for each doubt that a flag would end.
FLAG_NOTES = {
    UNSURE_POINT: "its mark may part thousands or be the decimal point; give --decimal-mark",
    UNSURE_BRACKETS: "its brackets may or may not mean a minus; give --brackets",
}


class Notation(NamedTuple):
    """None leaves a grammar its own rule, as for a crop, which has no page around it."""

    decimal_mark: str | None = None
    brackets: str | None = None

    def or_else(self, other: "Notation") -> "Notation":
        """Fill in from `other` what this one leaves open."""
        return Notation(self.decimal_mark or other.decimal_mark, self.brackets or other.brackets)


UNSTATED = Notation()


def notation_in(keys: Mapping[str, Any]) -> Notation:
    """The notation that a user's `decimal_mark`, `brackets` and `decimals` state."""
    decimal_mark, brackets = keys.get("decimal_mark"), keys.get("brackets")
    if decimal_mark not in (None, *DECIMAL_MARKS):
        raise UsageError(f"decimal_mark: give point or comma, not '{decimal_mark}'")
    if brackets not in (None, *BRACKETS):
        raise UsageError(f"brackets: give minus or ignore, not '{brackets}'")
    if decimal_mark is None and keys.get("decimals"):
        decimal_mark = EITHER
    return Notation(decimal_mark, brackets)


def flag_note_for(reading: str) -> str | None:
    """The note that names the flag which would settle a reading. None if it needs no flag."""
    return "; ".join(note for unsure, note in FLAG_NOTES.items() if unsure in reading) or None


def meanings_of(reading: str) -> list[str]:
    """The answers that a reading may stand for, the likelier first."""
    meanings = [reading]
    for unsure, likelier in LIKELIER.items():
        if unsure in reading:
            ways = dict.fromkeys((likelier, ""))
            meanings = [meaning.replace(unsure, way) for meaning in meanings for way in ways]
    return meanings
