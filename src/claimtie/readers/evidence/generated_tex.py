"""LaTeX files of macros or tables that code wrote."""

from collections.abc import Iterator

from claimtie.readers.evidence.grid import read_grid
from claimtie.readers.evidence.rows import printed_evidence
from claimtie.readers.evidence.values import parse_value
from claimtie.readers.folder import Folder
from claimtie.readers.manuscript.builder import Builder
from claimtie.readers.manuscript.latex import read_tokens
from claimtie.readers.manuscript.pieces import Source, plain
from claimtie.readers.manuscript.tex_text import Cursor, text_of
from claimtie.readers.manuscript.tex_tokens import Expander, tokenize
from claimtie.schema.evidence import Evidence


def read_tex(folder: Folder, file: str) -> Iterator[Evidence]:
    source = Source(file, folder.text(file))
    expander, builder = Expander(folder, file), Builder(file)
    tokens = tokenize(source)
    if "&" in source.text and r"\begin" not in source.text:  # rows for a table that the paper opens
        tokens = [
            *tokenize(Source(file, r"\begin{tabular}{}")),
            *tokens,
            *tokenize(Source(file, r"\end{tabular}")),
        ]
    read_tokens(expander.expand(tokens), builder)
    for name, macro in expander.macros.items():
        if macro.body and (printed := parse_value(plain(text_of(Cursor.over(macro.body))))):
            yield from printed_evidence(macro.body[0].file, (name[1:],), printed, macro.body[0].line)
    tables = builder.manuscript.tables
    for index, table in enumerate(tables):
        rows = ((row[-1].line, [cell.text for cell in row]) for row in table.rows)
        yield from read_grid(table.file, (table.label or f"[{index}]",) if len(tables) > 1 else (), rows)
