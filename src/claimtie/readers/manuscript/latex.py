"""The structure of a LaTeX manuscript: sections, paragraphs, floats and tables."""

import re
from dataclasses import dataclass, field

from claimtie.readers.folder import Folder
from claimtie.readers.manuscript import tex_words as words
from claimtie.readers.manuscript.builder import ABSTRACT, Builder, Cell
from claimtie.readers.manuscript.pieces import Piece, Source, plain
from claimtie.readers.manuscript.tex_text import Cursor, render, skip_row_gap, text_of
from claimtie.readers.manuscript.tex_tokens import Expander, tokenize
from claimtie.schema.manuscript import Kind, Manuscript, Table

_HEADER_ENDS = {r"\midrule", r"\endhead", r"\endfirsthead"}
MAX_HEADER_ROWS = 4  # a first rule further down closes a group of rows


def read(folder: Folder, path: str) -> Manuscript:
    expander, builder = Expander(folder, path), Builder(path)
    read_tokens(expander.expand(tokenize(Source(path, folder.text(path)))), builder)
    builder.manuscript.files = expander.files
    return builder.manuscript


def read_tokens(tokens: list[Piece], builder: Builder) -> None:
    cursor = Cursor.over(tokens)
    walker = _Walker(builder)
    abstracts = []
    for token in cursor:
        if token.text == r"\abstract":
            abstracts.append(cursor.group())
        elif token.text == r"\begin" and cursor.group().spelled() == "document":
            for abstract in abstracts:
                walker.abstract(abstract)
            cursor.end = cursor.ends.get(cursor.at - len(["begin", "{", "document", "}"]), cursor.end)
            break
    else:
        cursor.at = 0
    walker.walk(cursor)
    walker.flush()


@dataclass(slots=True)
class _Float:
    tables: list[Table] = field(default_factory=list)
    captions: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)

    def name_tables(self) -> None:
        """As many captions as tables go one to each. Otherwise each table has them all."""
        for index, table in enumerate(self.tables):
            own = (
                self.captions[index : index + 1] if len(self.captions) == len(self.tables) else self.captions
            )
            table.caption = " ".join(filter(None, [*own, table.caption]))
            if self.labels and not table.label:
                table.label = self.labels[index if len(self.labels) == len(self.tables) else 0]


class _Walker:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.pieces: list[Piece] = []
        self.footnotes: list[list[Piece]] = []
        self.float = _Float()

    def flush(self, kind: Kind = "prose") -> None:
        for pieces in [self.pieces, *self.footnotes]:
            self.builder.paragraph(pieces, kind)
        self.pieces, self.footnotes = [], []

    def abstract(self, body: Cursor) -> None:
        self.flush()
        self.builder.heading(0, ABSTRACT)
        self.walk(body)
        self.flush()
        self.builder.heading(0, "")

    def walk(self, cursor: Cursor) -> None:
        for token in cursor:
            name = token.text
            if name in {r"\par", r"\item"}:
                self.flush()
            elif name == r"\begin":
                self._environment(token, *cursor.environment())
            elif name in words.HEADINGS:
                self.flush()
                cursor.skip("[")
                self.builder.heading(words.HEADINGS[name], plain(text_of(cursor.group())).rstrip(".:"))
            elif name in words.CAPTIONS:
                self._caption(token, cursor)
            elif name == r"\label":
                self.float.labels.append(cursor.group().spelled())
            elif name in {r"\footnote", r"\footnotetext"}:
                cursor.skip("[")
                self.footnotes.append(text_of(cursor.group()))
            elif name == r"\abstract":
                self.abstract(cursor.group())
            elif name == r"\[" and (end := cursor.ends.get(cursor.at - 1)):
                self._equation(cursor.between(cursor.at, end))
                cursor.at = end + 1
            else:
                self.pieces += render(token, cursor)

    def _caption(self, token: Piece, cursor: Cursor) -> None:
        self.flush()
        cursor.skip("{[" if token.text == r"\captionof" else "[")
        body = cursor.group()
        self.float.labels += re.findall(r"\\label\{([^{}]*)\}", body.spelled())
        pieces = text_of(body)
        self.float.captions.append(plain(pieces))
        self.builder.paragraph(pieces, "caption")

    def _equation(self, body: Cursor) -> None:
        self.flush()
        self.builder.paragraph(text_of(body), "equation")

    def _environment(self, begin: Piece, name: str, body: Cursor) -> None:
        bare = name.rstrip("*")
        if bare in words.WITHOUT_TEXT:
            return
        if name == "abstract":
            self.abstract(body)
        elif bare in words.EQUATIONS:
            body.skip(words.ENVIRONMENT_LAYOUT.get(bare, ""))
            self._equation(body)
        elif bare in words.FLOATS or name in words.TABULARS:
            self.flush()
            outer, self.float = self.float, _Float()
            if name in words.TABULARS:
                body.skip(words.TABULARS[name])
                self._tabular(begin, body)
            else:
                body.skip(words.ENVIRONMENT_LAYOUT.get(bare, "["))
                self.walk(body)
                self.flush()
            self.float.name_tables()
            if not self.float.tables and bare == "minipage":
                outer.captions += self.float.captions
            outer.tables += self.float.tables
            self.float = outer
        else:
            body.skip(words.ENVIRONMENT_LAYOUT.get(bare, "" if bare.endswith("matrix") else "["))
            self.walk(body)

    def _tabular(self, begin: Piece, body: Cursor) -> None:
        rows: list[list[Cell]] = []
        row, header_rows, repeated_from = [Cell()], None, None
        for token in body:
            name = token.text
            if name == "&":
                row.append(Cell())
            elif name in words.ROW_ENDS:
                skip_row_gap(body)
                rows += [row] if _has_text(row) else []
                row = [Cell()]
            elif name in _HEADER_ENDS or name in {r"\endfoot", r"\endlastfoot"}:
                if header_rows is None and 0 < len(rows) <= MAX_HEADER_ROWS:
                    header_rows = len(rows)
                if name != r"\midrule":  # a long table repeats its head and foot for later pages
                    repeated_from = len(rows) if repeated_from is None else repeated_from
                    del rows[repeated_from:]
            elif name in words.CAPTIONS:
                self._caption(token, body)
            elif name == r"\label":
                self.float.labels.append(body.group().spelled())
            else:
                _fill(row[-1], token, body)
        rows += [row] if _has_text(row) else []
        if table := self.builder.table(rows, begin, header_rows if header_rows != len(rows) else None):
            self.float.tables.append(table)


def _has_text(row: list[Cell]) -> bool:
    return len(row) > 1 or bool(plain(row[0].pieces))


def _count(cursor: Cursor) -> int:
    count = re.match(r"-?[0-9]{1,4}", cursor.group().spelled())
    return int(count[0]) if count else 1


def _fill(cell: Cell, token: Piece, cursor: Cursor) -> None:
    """Groups and environments are taken whole, since an & or a line break in them divides no cell."""
    if token.text == r"\multicolumn":
        cell.columns = _count(cursor)
        cursor.skip("{")
    elif token.text in {r"\multirow", r"\multirowcell"}:
        cursor.skip("[")
        cell.rows = _count(cursor)
        cursor.skip("[{[" if token.text == r"\multirow" else "[")
    elif token.text == "{" and cursor.at - 1 in cursor.ends:
        cursor.at -= 1
        group = cursor.group()
        for inner in group:
            _fill(cell, inner, group)
    elif token.text == r"\begin":
        name, body = cursor.environment()
        body.skip(words.TABULARS.get(name) or words.ENVIRONMENT_LAYOUT.get(name, ""))
        cell.pieces += text_of(body)
    else:
        cell.pieces += render(token, cursor)
