"""Word documents. A line is a paragraph or a table row, counted from the top."""

import re
from typing import Any

import docx
from docx.oxml.ns import qn

from claimtie.readers.folder import MAX_WHOLE_BYTES, Folder
from claimtie.readers.manuscript.builder import ABSTRACT, BIBLIOGRAPHY, Builder, Cell
from claimtie.readers.manuscript.pieces import Piece, plain
from claimtie.schema.manuscript import Manuscript

_TEXTS = {qn("w:t"), qn("m:t")}
_CHARACTERS = {qn("w:tab"): " ", qn("w:br"): " ", qn("w:p"): " ", qn("w:noBreakHyphen"): "-"}
_UNREAD = {
    qn("w:del"),
    qn("w:moveFrom"),
    qn("w:pPr"),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}


def _setting(element: Any, path: str) -> str | None:
    found = element.find("/".join(map(qn, path.split("/"))))
    return None if found is None else str(found.get(qn("w:val"), ""))


def _text(element: Any) -> str:
    """As it reads with all tracked changes accepted."""
    if element.tag in _TEXTS:
        return str(element.text or "")
    if element.tag in _UNREAD:
        return ""
    text = _CHARACTERS.get(element.tag, "") + "".join(map(_text, element))
    raised = element.tag == qn("w:r") and _setting(element, "w:rPr/w:vertAlign") == "superscript"
    return f"^{text}" if raised or element.tag == qn("m:sup") else text


def read(folder: Folder, path: str) -> Manuscript:
    document = docx.Document(str(folder.archive(path, MAX_WHOLE_BYTES)))
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    builder, line = Builder(path), 0
    pending = list(document.element.body)[::-1]
    while pending:
        element = pending.pop()
        if element.tag == qn("w:p"):
            line += 1
            style = styles.get(_setting(element, "w:pPr/w:pStyle") or "", "")
            _paragraph(builder, Piece(_text(element), path, line), style)
        elif element.tag == qn("w:tbl"):
            rows = [row for row in element.findall(qn("w:tr")) if _setting(row, "w:trPr/w:del") is None]
            builder.table(_cells(rows, path, line + 1), Piece("", path, line + 1))
            line += len(rows)
        else:
            pending += list(element)[::-1]
    return builder.manuscript


def _paragraph(builder: Builder, piece: Piece, style: str) -> None:
    text = plain([piece])
    if level := re.fullmatch(r"heading (\d)", style):
        builder.heading(int(level[1]), text)
    elif text.title() == ABSTRACT or BIBLIOGRAPHY.fullmatch(text):
        builder.heading(1, text)
    elif style != "bibliography":
        builder.paragraph([piece], "caption" if "caption" in style else "prose")


def _cells(rows: list[Any], path: str, first_line: int) -> list[list[Cell]]:
    table: list[list[Cell]] = []
    merging: dict[int, Cell] = {}
    for line, row in enumerate(rows, first_line):
        column = int(_setting(row, "w:trPr/w:gridBefore") or 0)
        table.append([Cell(columns=column)] if column else [])
        for element in row.findall(qn("w:tc")):
            cell = Cell([Piece(_text(element), path, line)], int(_setting(element, "w:tcPr/w:gridSpan") or 1))
            if _setting(element, "w:tcPr/w:vMerge") in {"", "continue"} and column in merging:
                merging[column].rows += 1
            else:
                merging[column] = cell
            table[-1].append(cell)
            column += cell.columns
    return table
