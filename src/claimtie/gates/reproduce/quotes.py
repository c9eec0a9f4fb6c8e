"""Finds a model's quotes in the paper, and lowers a record's basis to what they bear out."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

from pydantic import JsonValue

from claimtie.readers.numbers import find_numbers
from claimtie.schema.reproduce import Assumption, Basis, PaperSpan, Quote

# Markup, quote marks and spacing differ between a quote and its source. Words, numbers and signs may not.
TOKEN = re.compile(r"(?:(?<![\w-])-)?\d+(?:\.\d+)?|[^\W\d_]+")


class Paper:
    def __init__(self, spans: Sequence[PaperSpan]) -> None:
        self.spans = spans
        plain = [_plain(span.text) for span in spans]
        self._text = " " + "".join(plain)
        self._starts = list(accumulate(map(len, plain), initial=0))
        self._start_of = dict(zip((span.id for span in spans), self._starts, strict=False))

    def located(self, quote: Quote) -> Quote:
        """With the span and place where it stands. The span that it names is only tried first."""
        words = _plain(quote.text)
        at = self._text.find(f" {words}", self._start_of.get(quote.span, 0))
        at = at if at >= 0 else self._text.find(f" {words}")
        if not words or at < 0:
            return Quote(span=quote.span, text=quote.text)
        span = self.spans[bisect_right(self._starts, at) - 1]
        place = f"{span.file}, page {span.page}" if span.page else f"{span.file}:{span.line}"
        return Quote(span=span.id, text=quote.text, place=place)

    def all_located(self, quotes: Iterable[Quote]) -> list[Quote]:
        return [self.located(quote) for quote in quotes]

    def verified(self, record: Assumption) -> Assumption:
        evidence = self.all_located(record.evidence)
        return record.model_copy(update={"evidence": evidence, "basis": _basis(record, evidence)})


def names_any(quotes: Iterable[Quote], names: Sequence[str]) -> bool:
    return any(f" {_plain(name)}" in f" {_plain(q.text)}" for q in quotes if q.place for name in names)


def holds_number(quotes: Iterable[Quote], value: float) -> bool:
    """Whether a located quote prints `value`, or prints it as a percentage."""
    texts = [quote.text for quote in quotes if quote.place]
    printed = [float(token) for text in texts for token in _plain(text).split() if token[-1].isdecimal()]
    printed += [number.value for text in texts for number in find_numbers(text)]
    return any(abs(number / scale - value) <= 1e-9 * abs(value) for number in printed for scale in (1, 100))


def _basis(record: Assumption, evidence: list[Quote]) -> Basis:
    if record.basis == "absent":
        return "absent"
    needed = 2 if record.basis == "contradiction" else 1
    if len({quote.text for quote in evidence}) < needed or not all(quote.place for quote in evidence):
        return "unverified"
    if record.basis == "stated" and not all(holds_number(evidence, one) for one in _numbers(record.value)):
        return "inferred"
    return record.basis


def _numbers(value: JsonValue) -> list[float]:
    values = value if isinstance(value, list) else [value]
    return [one for one in values if isinstance(one, int | float) and not isinstance(one, bool)]


def _plain(text: str) -> str:
    tokens = TOKEN.findall(unicodedata.normalize("NFKC", text).replace("−", "-").casefold())
    return "".join(f"{token} " for token in tokens)
