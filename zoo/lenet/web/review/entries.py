"""What a person's entry makes of an item, and what speaks against it."""

import json
import logging
import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lenet.documents.results import NO_NUMBER, Boxed
from lenet.errors import LenetError, UsageError
from lenet.models.catalogue import model_info
from lenet.models.names import DEFAULT_READER
from lenet.reading.decoding.facts import Facts
from lenet.reading.decoding.grammars import settled
from lenet.reading.decoding.transducer import Transducer, answer_to
from lenet.reading.expected import grammar_for
from lenet.reading.result import Reading
from lenet.web.review.items import Item

_NUMBER = re.compile(r"[-+.,'/:=*#$€£¥₹%°() 0-9]*[0-9][-+.,'/:=*#$€£¥₹%°() 0-9]*")
LONGEST_LABEL = 200


class Verdict(NamedTuple):
    changes: dict[str, Any]  # to the item's keys
    objection: str | None = None  # which the person may overrule


class Judge:
    def __init__(self, results: Path) -> None:
        self._homes, self._labels = (Path(), *results.absolute().parents), model_info(DEFAULT_READER).labels
        self._compiled = cache(self._compile)

    def _compile(self, expects: str) -> Transducer | None:
        keys = json.loads(expects)
        roster = keys["one_of"] if isinstance(keys.get("one_of"), str) else ""
        home = next((each for each in self._homes if (each / roster).is_file()), Path())
        try:
            return grammar_for(keys, self._labels, home=home)
        except (LenetError, TypeError) as error:
            logging.getLogger("lenet").warning(f"some entries cannot be checked: {error}")
            return self._compile(json.dumps(keys | {"one_of": None})) if roster else None

    def _grammar_of(self, item: Item) -> Transducer | None:
        return (
            self._compiled(json.dumps(item.expects)) if isinstance(item, Reading) and item.expects else None
        )

    def can_teach(self, item: Item) -> bool:
        """Fine-tuning refuses a label that its grammar does not allow."""
        grammar = self._grammar_of(item)
        return not (grammar and item.label) or bool(answer_to(item.label, grammar))

    def verdict(self, item: Item, text: str | None) -> Verdict:
        """None says that it is no number."""
        grammar, text = self._grammar_of(item), (text or "").strip()
        if len(text) > LONGEST_LABEL or not text.isprintable():
            raise UsageError("type what is written, or say that it is no number")
        if not text:
            return Verdict(_changes(item, grammar, None, NO_NUMBER))
        if isinstance(item, Reading) and not _NUMBER.fullmatch(text):
            if not (isinstance(item, Boxed) and any(map(str.isalpha, text))):
                raise UsageError("a number needs a digit, and has no letters")
            objection = None if item.reject == "text" else "This will be kept as words, and not as a number."
            return Verdict(_changes(item, grammar, None, "text") | {"words": text}, objection)
        if not grammar:
            return Verdict(_changes(item, grammar, text, None))
        answer = answer_to("".join(text.split()), grammar)
        if not answer or answer != settled(answer):
            objection = "A mark here has two meanings." if answer else "This does not fit the grammar."
            return Verdict(_changes(item, grammar, text, None), objection)
        broken = grammar.facts.broken_by(answer)
        return Verdict(_changes(item, grammar, answer, None), broken and f"{broken.capitalize()}.")


def _changes(item: Item, grammar: Transducer | None, label: str | None, reject: str | None) -> dict[str, Any]:
    changes: dict[str, Any] = {"label": label, "reject": reject}
    if getattr(item, "words", None):
        changes["words"] = None
    if isinstance(item, Reading) and item.entry:  # The name beside it must be the new number's.
        roster = (grammar.facts if grammar else Facts()).roster
        known = (roster.entry_for(label) if roster else None) or {}
        changes["entry"] = {name: known.get(name, "") for name in item.entry}
    return changes
