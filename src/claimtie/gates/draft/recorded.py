"""What the ledger holds, as named values. Results come from outputs; an argument is only a setting."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from pydantic import JsonValue

from claimtie.gates.provenance.words import pieces, tokens
from claimtie.readers.numbers import UNITS
from claimtie.schema.ledger import LedgerEntry

UNIT_IN_NAME = re.compile(r"\s*[(\[]([^()\[\]]+)[)\]]$|[_ ](percent|pct|deg|sigma|ms|s)$")
Labels = tuple[tuple[str, str], ...]
"""Pairs of a slot (a depth in the output, a record's field or an argument) and the label in it."""


@dataclass(frozen=True, eq=False)
class Value:
    amount: float
    name: str
    words: frozenset[str]
    unit: str
    labels: Labels
    entry: LedgerEntry

    def __str__(self) -> str:
        return ", ".join(dict.fromkeys([*(label for _, label in self.labels), self.name]))


class Recorded:
    def __init__(self, entries: Sequence[LedgerEntry]) -> None:
        self.entries = [entry for entry in entries if entry.error is None]
        self.results = [_labelled(v) for e in self.entries for v in _values(e.output, "", (), e, 0)]
        self.settings = [v for e in self.entries for v in _values(e.arguments, "", (), e, 0)]
        self.names = {(value.words, value.unit) for value in self.results}
        self.choices: dict[tuple[str, frozenset[str], str], list[tuple[str, float]]] = defaultdict(list)
        """For a tool, a quantity and a slot, each label that was measured, with its value."""
        self.measured_for: dict[frozenset[str], set[str]] = defaultdict(set)
        for value in self.results:
            for slot, label in value.labels:
                self.choices[value.entry.tool, value.words, slot].append((label, value.amount))
                self.measured_for[value.words].add(label)
        self.rivals: dict[str, set[str]] = defaultdict(set)
        for choices in self.choices.values():
            labels = {label for label, _ in choices}
            for label in labels:
                self.rivals[label] |= labels
        typed = {text for entry in self.entries for text in texts_in(entry.arguments)}
        self.labels = set(self.rivals) - typed
        """Those that came from the data. The analyst's own words could smuggle a number in."""


def name_words(name: str) -> frozenset[str]:
    return frozenset(word for word in tokens(name) if not word[0].isdigit())


def unit_of(text: str) -> str:
    return UNITS.get("σ" if text == "sigma" else text, text)


def texts_in(value: JsonValue) -> Iterator[str]:
    """Every string, keys included."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from texts_in(item)


def _labelled(value: Value) -> Value:
    """A column or a data file tells two calls apart. The names of files that tools wrote say nothing."""
    entry = value.entry
    # An output's key may name an argument, as `first` does for the group that was given as first.
    chosen = {name: text for name, text in entry.arguments.items() if isinstance(text, str)}
    labels = [(slot, chosen.get(label, label)) for slot, label in value.labels]
    parts = entry.output if isinstance(entry.output, dict) and labels != list(value.labels) else {}
    for name, argument in entry.arguments.items():
        if name in parts:
            continue
        for text in [] if isinstance(argument, dict) else texts_in(argument):
            if PurePath(text).is_absolute():
                labels.append((name, PurePath(text).stem))
            elif text not in entry.inputs and text not in entry.files:
                labels.append((name, text))
    return replace(value, labels=tuple((slot, label) for slot, label in labels if pieces(label)))


def _values(node: JsonValue, name: str, labels: Labels, entry: LedgerEntry, depth: int) -> Iterator[Value]:
    if isinstance(node, list):
        for item in node:
            fields = item.items() if isinstance(item, dict) else ()
            own = tuple((key, text) for key, text in fields if isinstance(text, str) and pieces(text))
            yield from _values(item, name, labels + own, entry, depth)
    elif isinstance(node, dict):
        for key, item in node.items():
            if isinstance(item, dict | list) or name_words(key) or not name:
                outer = ((str(depth), name),) if pieces(name) else ()
                yield from _values(item, key, labels + outer, entry, depth + 1)
            else:
                own = ((str(depth + 1), key),) if key != "value" and pieces(key) else ()
                yield from _values(item, name, labels + own, entry, depth)
    elif isinstance(node, int | float) and not isinstance(node, bool):
        name = name or entry.tool
        unit = UNIT_IN_NAME.search(name)
        words = name_words(name[: unit.start()] if unit else name)
        yield Value(node, name, words, unit_of(unit[1] or unit[2]) if unit else "", labels, entry)
