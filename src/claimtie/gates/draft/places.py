"""Each number of a draft, with the words around it from the nearest outward."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from claimtie.gates.provenance.words import spellings
from claimtie.schema.manuscript import Number
from claimtie.schema.research import CITATION, Draft, DraftTable

SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\bal\.)(?<!Fig\.)\s+(?=[A-Z])")
_JOINTS = r"[,;](?!\d)|\b(?:and|but|while|whereas|versus|vs|against|than|compared with)\b"
_JOINTS += r"|(?<![\d#] )\bto\b|\bto\b(?! [-−]?[\d#])"  # but not the "to" of a range
FRAGMENT_END, CLAUSE_END = re.compile(rf"{_JOINTS}|[()]|\b(?:for|with)\b"), re.compile(_JOINTS)
BRACKETED_CLAUSE_END, PART_END = re.compile(rf"{_JOINTS}|[()]"), re.compile(";")
MODIFIER = re.compile(r"\b(?:of|in)\b[^,;|#()=]*?(?=\b(?:is|was|are|were|has|have)\b|[,;|#()=]|$)")
CLAUSE, STATEMENT, NOWHERE = 1, 4, 10**6
"""Distances. Up to CLAUSE: a number's clause, or its row and column. STATEMENT: its sentence or caption."""


@dataclass(frozen=True)
class Statement:
    """A sentence, a heading or a cell. `whole` is the draft's string that holds it."""

    text: str
    whole: str
    beside: str | None = None
    """For a cell, its row's words and its column's heading."""
    around: tuple[str, ...] = ()
    answer: int | None = None
    quantity: str | None = None
    """For an answer's value, what was asked."""


@dataclass(frozen=True)
class Place:
    number: Number
    statement: Statement
    scopes: tuple[str, ...]

    @classmethod
    def of(cls, number: Number, statement: Statement) -> "Place":
        text = CITATION.sub(_blank, statement.text)
        text = f"{text[: number.start]}{'#' * (number.end - number.start)}{text[number.end :]}"
        fragment, clause, part = (
            _part(text, number.start, end) for end in (FRAGMENT_END, CLAUSE_END, PART_END)
        )
        if statement.beside is None:
            subject = ""
            # In "the controls (mean 3, SD 1) lie below the rest", the bracket is about what it follows.
            if (opening := text.rfind("(", 0, number.start)) > text.rfind(")", 0, number.start):
                clause = _part(text, number.start, BRACKETED_CLAUSE_END)
                subject = _part(text[:opening], opening, FRAGMENT_END)
            near: tuple[str, ...] = (fragment, clause, subject, part, text)
        else:
            near = (f"{fragment} | {statement.beside}", text, "", "")
        return cls(number, statement, (*near, *(CITATION.sub(" ", outer) for outer in statement.around)))

    def distance(self, words: frozenset[str]) -> int:
        """How far out one must read to meet all of `words`."""
        missing = set(words)
        for distance, scope in enumerate(self.scopes):
            missing -= words_in(scope)
            if not missing:
                return distance
        return NOWHERE

    def is_about(self, words: frozenset[str]) -> bool:
        """ "The difference in mean mass" is about a difference, and not about a mean."""
        return any(words <= words_in(MODIFIER.sub(" ", scope)) for scope in self.scopes[: STATEMENT + 1])

    def distance_to(self, pattern: re.Pattern[str], besides: re.Pattern[str] | None = None) -> int:
        scopes = (besides.sub(" ", scope) if besides else scope for scope in self.scopes)
        return next((distance for distance, scope in enumerate(scopes) if pattern.search(scope)), NOWHERE)


@lru_cache(maxsize=4096)
def words_in(text: str) -> frozenset[str]:
    """The audit reads "number" as "count", which would make any "number of" name a result."""
    return frozenset(way for _, ways in spellings(re.sub(r"number|['’]s\b", " ", text)) for way in ways)


def statements(draft: Draft) -> Iterator[Statement]:
    """Every string that the report will print."""
    yield Statement(draft.title, draft.title)
    for index, answer in enumerate(draft.answers):
        beside = f"{answer.quantity} | {answer.result}"
        yield Statement(answer.value, answer.value, beside, (draft.title,), index, answer.quantity)
        for text in (answer.quantity, answer.result, answer.reason):
            yield from _sentences(text, (), index)
    for section in draft.sections:
        around = (section.heading, draft.title)
        yield Statement(section.heading, section.heading, around=around[1:])
        captions = [*(table.caption for table in section.tables), *(f.caption for f in section.figures)]
        for text in (*section.paragraphs, *captions):
            yield from _sentences(text, around)
        for table in section.tables:
            yield from _cells(table, around)


def _sentences(text: str, around: Sequence[str], answer: int | None = None) -> Iterator[Statement]:
    ends = [match.end() for match in SENTENCE_END.finditer(CITATION.sub(lambda m: "_" * len(m[0]), text))]
    sentences = [text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True)]
    for index, sentence in enumerate(sentences):
        yield Statement(sentence, text, around=(*reversed(sentences[:index]), *around), answer=answer)


def _cells(table: DraftTable, around: Sequence[str]) -> Iterator[Statement]:
    outer = (table.caption, *around)
    for heading in table.header:
        yield Statement(heading, heading, around=outer)
    for row in table.rows:
        for column, (cell, heading) in enumerate(zip(row, table.header, strict=False)):
            others = [other for at, other in enumerate(row) if at != column and "±" not in other]
            yield Statement(cell, cell, " | ".join([*others, heading]), outer)


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _part(text: str, at: int, end: re.Pattern[str]) -> str:
    cuts = [match.span() for match in end.finditer(text)]
    first = max((stop for _, stop in cuts if stop <= at), default=0)
    return text[first : min((start for start, _ in cuts if start > at), default=len(text))]
