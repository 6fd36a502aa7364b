"""Turns a user's regular expression into a grammar."""

import re
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable

import greenery
from greenery.parse import NoMatch
from greenery.rxelems import Mult

from lenet.errors import UsageError
from lenet.reading.decoding.transducer import Transducer

MAX_LENGTH, MAX_STATES = 200, 500  # They keep compiling a pattern under a second.
MOST_THOMPSON_STATES = 6 * MAX_STATES  # That construction takes several for each character.
WILDCARD_SHARE = 0.5  # A class with this share of the labels, such as a dot, stands for a character.


def _too_large() -> UsageError:
    return UsageError(
        f"the pattern is too large: its automaton needs more than the limit of {MAX_STATES} states"
    )


def _in_greenerys_syntax(pattern: str) -> str:
    """Rewrites a pattern for greenery, which takes fewer escapes than Python does, and no anchors."""
    escaped_punctuation = r"\\([ -/:-@\[-`{-~])"
    pattern = re.sub(escaped_punctuation, lambda match: f"\\x{ord(match[1]):02x}", pattern)
    dash_at_the_end_of_a_class = r"\[\^?-|-\]"
    pattern = re.sub(dash_at_the_end_of_a_class, lambda match: match[0].replace("-", r"\x2d"), pattern)
    pattern = pattern.replace("{,", "{0,")
    # A pattern is anchored anyway. Within a class, ^ and $ are no anchors.
    class_or_anchor = r"\[[^\]]*\]|((?<![^|])\^|\$(?![^|]))"
    return re.sub(class_or_anchor, lambda match: "" if match[1] else match[0], pattern)


def _parse(pattern: str) -> greenery.Pattern:
    if len(pattern) > MAX_LENGTH:
        raise UsageError(f"the pattern is longer than the limit of {MAX_LENGTH} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(pattern)
    except (re.error, OverflowError) as error:
        raise UsageError(f"the pattern is not valid: {error}") from None
    plain = _in_greenerys_syntax(pattern)
    unsupported = UsageError(
        "the pattern is not supported: it may hold characters, classes, groups, | and greedy repeats, "
        "with ^ and $ only at its ends (write \\$ for the dollar sign)"
    )
    outside_classes = re.sub(r"\[[^\]]*\]", "", plain)
    if "^" in outside_classes or "$" in outside_classes:
        raise unsupported
    try:
        return greenery.parse(plain)
    except (NoMatch, RecursionError, ValueError):
        raise unsupported from None


class _Automaton:
    """Thompson's construction. greenery's own automata cannot be stopped at a size, and some take hours."""

    def __init__(self, labels: Collection[str]) -> None:
        self.labels = labels
        self.jumps: list[list[int]] = [[]]  # for each state, those that it reaches without reading
        self.steps: dict[int, list[str]] = {}  # the labels that lead from a state to the one after it

    def _state_after(self, *sources: int) -> int:
        """Adds a state, to which these jump."""
        if len(self.jumps) > MOST_THOMPSON_STATES:
            raise _too_large()
        for source in sources:
            self.jumps[source].append(len(self.jumps))
        self.jumps.append([])
        return len(self.jumps) - 1

    def _add_character(self, characters: greenery.Charclass, state: int) -> int:
        readable = [label for label in self.labels if len(label) == 1 and characters.accepts(label)]
        if not readable and not characters.accepts(" "):
            raise UsageError(
                f"the pattern asks for {characters}, but the model reads only {''.join(self.labels)}"
            )
        state = self._state_after(state)
        self.steps[state] = readable
        end = self._state_after()
        is_wildcard = len(readable) >= WILDCARD_SHARE * len(self.labels)
        if characters.accepts(" ") and not is_wildcard:  # The readers pass over spaces, so it may be absent.
            self.jumps[state].append(end)
        return end

    def _add_repeat(self, repeat: Mult, state: int) -> int:
        def once(state: int) -> int:
            part = repeat.multiplicand
            if isinstance(part, greenery.Pattern):
                return self.add(part, state)
            return self._add_character(part, state)

        least, most = repeat.multiplier.min.v or 0, repeat.multiplier.max.v
        for _ in range(least):
            state = once(state)
        if most is None:
            loop = self._state_after(state)
            self.jumps[once(loop)].append(loop)
            return loop
        ends = [state]
        for _ in range(most - least):
            ends.append(once(ends[-1]))
        return self._state_after(*ends) if len(ends) > 1 else state

    def add(self, pattern: greenery.Pattern, start: int) -> int:
        """Adds the pattern after the state `start`, and returns the state in which it ends."""
        ends = []
        for branch in pattern.concs:
            state = start
            for repeat in branch.mults:
                state = self._add_repeat(repeat, state)
            ends.append(state)
        return self._state_after(*ends)

    def closure(self, states: Iterable[int]) -> frozenset[int]:
        """These states, and all that they reach without reading."""
        reached, frontier = set[int](), set(states)
        while frontier:
            reached |= frontier
            frontier = {to for state in frontier for to in self.jumps[state]} - reached
        return frozenset(reached)


def compile_pattern(pattern: str, labels: Collection[str]) -> Transducer:
    """The grammar that copies any text that matches.

    The subset construction makes it deterministic, so that a text that matches in two ways counts once.
    """
    automaton = _Automaton(labels)
    end = automaton.add(_parse(pattern), 0)
    grammar, subsets = Transducer(start=0), [automaton.closure([0])]
    numbers: dict[frozenset[int], int] = {}
    for number, subset in enumerate(subsets):  # It grows as it is walked.
        if len(subsets) > MAX_STATES:
            raise _too_large()
        if number != grammar.start and end in subset:  # An empty text is no answer.
            grammar.finals.add(number)
        following = defaultdict(list)
        for state in subset & automaton.steps.keys():
            for label in automaton.steps[state]:
                following[label].append(state + 1)
        for label, states in following.items():
            key = frozenset(states)
            if key not in numbers:
                numbers[key] = len(subsets)
                subsets.append(automaton.closure(key))
            grammar.add(number, [label], numbers[key])
    if not grammar.finals:
        raise UsageError("the pattern matches no character")
    return grammar
