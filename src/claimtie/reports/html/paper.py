"""The manuscript as headings, paragraphs and tables, with each claim marked in its text."""

from collections import defaultdict, deque
from itertools import groupby
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from claimtie.readers.folder import Folder
from claimtie.readers.manuscript import read_manuscript
from claimtie.schema.claim import Claim
from claimtie.schema.manuscript import Manuscript, Passage, Table
from claimtie.schema.report import Report
from claimtie.store.secrets import mask

Pieces = list[tuple[str, str | None]]
"""Stretches of text, each with the id of the claim that it prints, if any."""


class Block(BaseModel):
    kind: Literal["heading", "paragraph", "table"]
    pieces: Pieces = []
    rows: list[list[Pieces]] = []
    header_rows: int = 0


def paper_blocks(root: Path, report: Report) -> list[Block]:
    if report.manuscript:
        folder = Folder(root)
        with folder.reading(report.manuscript):
            return _blocks(read_manuscript(folder, report.manuscript), _Marker(report.claims))
    return []


class _Marker:
    def __init__(self, claims: list[Claim]) -> None:
        self.waiting: dict[tuple[str, int | None, int, str], deque[str]] = defaultdict(deque)
        for claim in claims:
            self.waiting[claim.file, claim.page, claim.line, claim.text].append(claim.id)

    def pieces(self, passage: Passage) -> Pieces:
        pieces: Pieces = []
        done = 0
        for number in passage.numbers:
            ids = self.waiting.get((number.file, number.page, number.line, number.text))
            if ids and number.start >= done:
                pieces.append((mask(passage.text[done : number.start]), None))
                pieces.append((passage.text[number.start : number.end], ids.popleft()))
                done = number.end
        return [*pieces, (mask(passage.text[done:]), None)]


def _blocks(manuscript: Manuscript, marker: _Marker) -> list[Block]:
    """A section's tables follow its prose."""
    tables: dict[tuple[str, ...], list[Table]] = defaultdict(list)
    for table in manuscript.tables:
        tables[table.section].append(table)
    blocks = []
    for section, sentences in groupby(manuscript.sentences, key=lambda sentence: sentence.section):
        if section:
            blocks.append(Block(kind="heading", pieces=[(section[-1], None)]))
        for _, paragraph in groupby(sentences, key=lambda sentence: sentence.paragraph):
            pieces = [piece for sentence in paragraph for piece in (*marker.pieces(sentence), (" ", None))]
            blocks.append(Block(kind="paragraph", pieces=pieces))
        blocks += [_table(table, marker) for table in tables.pop(section, [])]
    return blocks + [_table(table, marker) for rest in tables.values() for table in rest]


def _table(table: Table, marker: _Marker) -> Block:
    rows = [[marker.pieces(cell) for cell in row] for row in table.rows]
    return Block(kind="table", pieces=[(mask(table.caption), None)], rows=rows, header_rows=table.header_rows)
