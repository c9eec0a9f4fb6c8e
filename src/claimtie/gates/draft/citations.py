"""A quoted number needs its place in a paper that the request lists, and must stand there if we have it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from claimtie.gates.draft.binding import agrees
from claimtie.gates.draft.labels import AMOUNT, DASH
from claimtie.gates.draft.places import CLAUSE, Place
from claimtie.readers.folder import Folder
from claimtie.readers.manuscript import read_manuscript
from claimtie.schema.errors import ClaimtieError, UnreadableError
from claimtie.schema.manuscript import Number, Passage
from claimtie.schema.research import CITATION, Paper

SHORT_PLACES = {"p": "page", "fig": "figure", "tab": "table", "sec": "section", "eq": "equation"}
NUMBERED_PLACE = re.compile(
    r"abstract|(?:page|line|table|figure|section|equation) [a-z]?\d{1,4}(?:\.\d)?[a-z]?"
)
CAPTION = re.compile(r"(?:Table|Figure|Fig\.) ?[A-Z]?\d+")
OWN_WORK = re.compile(r"\b(?:we|our|measured? here|this (?:work|report|analysis))\b", re.IGNORECASE)
SPAN = re.compile(rf"({AMOUNT}){DASH}({AMOUNT})")


@dataclass(frozen=True)
class Excerpt:
    """A sentence or a table cell of a paper, with each way to say where it is."""

    text: str
    numbers: list[Number]
    places: tuple[str, ...]


def read_paper(path: Path) -> list[Excerpt]:
    try:
        paper = read_manuscript(Folder(path.parent), path.name)
    except UnreadableError as error:
        raise ClaimtieError(f"cannot read the paper {path}: {error}") from error
    excerpts = [Excerpt(each.text, each.numbers, _places(each, each.text)) for each in paper.sentences]
    for count, table in enumerate(paper.tables, 1):
        caption = table.caption if CAPTION.match(table.caption) else f"Table {count}"
        for row in table.rows[table.header_rows :]:
            for column, cell in enumerate(row):
                words = [row[0], *(header[column] for header in table.rows[: table.header_rows]), cell]
                text = " | ".join(each.text for each in words)
                excerpts.append(Excerpt(text, cell.numbers, _places(cell, caption)))
    return [excerpt for excerpt in excerpts if excerpt.numbers]


class Library:
    def __init__(self, papers: Mapping[str, Paper]) -> None:
        self.papers = papers
        self.excerpts = {key: read_paper(Path(paper.file)) for key, paper in papers.items() if paper.file}

    def faults(self, text: str) -> Iterator[str]:
        """What is wrong with the citations in `text`, whatever they are cited for."""
        for key, where in CITATION.findall(text):
            known = {_plain(place) for excerpt in self.excerpts.get(key, []) for place in excerpt.places}
            if key not in self.papers:
                yield f"the request lists no paper {key}"
            elif where and _plain(where) not in known and not NUMBERED_PLACE.fullmatch(_plain(where)):
                yield f"{where} is no place in {key}: give a page, line, table, figure or section"

    def refusal(self, place: Place) -> str | None:
        """Empty if a citation backs the number, and None if there is none."""
        statement = place.statement
        near = (
            [statement.text]
            if statement.beside is None
            else [statement.text, statement.beside, statement.around[0]]
        )
        cited = [(key, where) for key, where in CITATION.findall(" ".join(near)) if key in self.papers]
        if not cited:
            return None
        if any(OWN_WORK.search(scope) for scope in place.scopes[: CLAUSE + 1]):
            return "a citation cannot back a number that the text calls its own"
        return min((self._refusal(place, key, where) for key, where in cited), key=len)

    def _refusal(self, place: Place, key: str, where: str) -> str:
        if not where:
            return f"give its place in the paper, as in [@{key}, Table 1]"
        if key not in self.excerpts:
            return ""
        holding = [
            excerpt
            for excerpt in self.excerpts[key]
            if _plain(where) in map(_plain, excerpt.places)
            and any(agrees(place, n.value, n.unit or place.number.unit) for n in excerpt.numbers)
        ]
        if not holding:
            return f"{key} does not hold it at {where}"
        ours = next(filter(None, map(_spans, place.scopes)), set())
        if all(ours and _spans(excerpt.text) and not ours & _spans(excerpt.text) for excerpt in holding):
            return f"{key} gives it for another range: {holding[0].text}"
        return ""


def _places(passage: Passage, caption: str) -> tuple[str, ...]:
    named = CAPTION.match(caption)
    spot = f"page {passage.page}" if passage.page else f"line {passage.line}"
    return (*([named[0]] if named else []), spot, *passage.section)


def _plain(place: str) -> str:
    kind, *rest = re.sub(r"\.(?!\d)|(?<=[a-z])\.", " ", place.lower()).split() or [""]
    return " ".join([SHORT_PLACES.get(kind, kind), *rest])


def _spans(text: str) -> set[tuple[float, float]]:
    return {(float(low), float(high)) for low, high in SPAN.findall(text)}
