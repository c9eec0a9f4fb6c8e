"""A paper as numbered spans: headings, sentences, captions and table rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from claimtie.readers.folder import Folder
from claimtie.readers.manuscript import read_manuscript
from claimtie.schema.errors import ClaimtieError, UnreadableError
from claimtie.schema.manuscript import Manuscript, Passage
from claimtie.schema.reproduce import PaperSpan


def ingest(paper: Path) -> list[PaperSpan]:
    paper = paper.resolve()
    try:
        manuscript = read_manuscript(Folder(paper.parent), paper.name)
    except UnreadableError as error:
        raise ClaimtieError(f"cannot read {paper}: {error}") from error
    spans = [
        PaperSpan(
            id=f"S{number}", text=" ".join(one.text.split()), file=one.file, line=one.line, page=one.page
        )
        for number, one in enumerate(_with_headings(_in_order(manuscript)), 1)
    ]
    if not spans:
        raise ClaimtieError(f"{paper} holds no text")
    return spans


def as_text(spans: Sequence[PaperSpan]) -> str:
    return "\n".join(f"{span.id} {span.text}" for span in spans)


def _in_order(manuscript: Manuscript) -> list[Passage]:
    """The sentences, with each table's rows after the last sentence that comes before it in its file."""
    passages = list(manuscript.sentences)
    for table in manuscript.tables:
        rows = [
            replace(row[0], text=" | ".join(cell.text for cell in row), section=table.section)
            for row in table.rows
            if row
        ]
        before = [
            index
            for index, one in enumerate(passages, 1)
            if rows
            and one.file == table.file
            and (one.page or 0, one.line) <= (rows[0].page or 0, table.line)
        ]
        at = before[-1] if before else len(passages)
        passages[at:at] = rows
    return passages


def _with_headings(passages: list[Passage]) -> Iterator[Passage]:
    shown: tuple[str, ...] = ()
    for section, group in groupby(passages, key=lambda one: one.section):
        first, *rest = group
        yield from (replace(first, text=f"# {heading}") for heading in section if heading not in shown)
        yield from (first, *rest)
        shown = section
