"""Markdown and Quarto, with the HTML and LaTeX that they may hold."""

import html
import posixpath
import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from claimtie.readers.folder import Folder
from claimtie.readers.manuscript import latex
from claimtie.readers.manuscript.builder import ABSTRACT, BIBLIOGRAPHY, MAX_MERGE, Builder, Cell
from claimtie.readers.manuscript.pieces import Piece, Source, plain
from claimtie.readers.manuscript.tex_text import Cursor, text_of
from claimtie.readers.manuscript.tex_tokens import MAX_DEPTH, Expander, tokenize
from claimtie.schema.manuscript import Kind, Manuscript, Span

_INLINE = re.compile(
    r"""
      (?P<drop><!--.*?(?:-->|\Z) | `(?:r|\{\w+\})\s[^`]{0,500}`                  # comments, computed values
        | <?https?://[^\s<>)\]|]+>? | \[\^[^\]\s]{1,50}\]:?                      # addresses, footnote marks
        | !?\[(?=[^\[\]]{0,500}\]\()                                             # the two ends of a link
        | \]\([^()\s]{0,2000}+(?:\([^()\s]{0,200}\)[^()\s]{0,200})?(?:\s"[^"]{0,500}")?\)
        | \{(?:[\#.][A-Za-z]|width|height|fig-)[^{}]{0,300}\} | \{\{<[^>]{0,300}>\}\}  # Quarto's attributes
        | (?<![^\r\n])[ \t]*+(?:>[ \t]?|:::[^\r\n]*)+                            # quotes and divisions
        | \*{2,3} | ~~ | (?<![\w*])[*_]{1,2}(?=\S) | (?<=\S)(?:\*|_{1,2})(?!\w))  # emphasis
    | (?P<ticks>`{1,3})(?P<code>[^`\r\n]{1,500})(?P=ticks)
    | (?P<tex>\$\$[^$]{1,5000}\$\$ | \\\(.{1,500}?\\\) | \\\[.{1,2000}?\\\]
        | \$(?=[^$]{0,500}\\)[^$]{1,500}\$(?!\d) | \$(?!\s)[^$]{1,500}(?<!\s)\$(?!\d)  # but not two prices
        | \\[A-Za-z]+(?:\{[^{}]{0,500}\})*)
    | (?P<ref>\[?@(?P<label>(?:tbl|fig|sec|eq)[-:][\w-]+)\]?)
    | (?P<cite>\[[^\[\]@]{0,30}(?<!\w)@[^\[\]]{1,300}\] | (?<![\w@])@[A-Za-z][\w:-]+
        | (?<![\w\]])\[[1-9]\d{0,2}(?:\s?[,–-]\s?\d{1,3})*\]
        | \((?:e\.g\.,?\s|see\s)?[A-Z][^()\d=]{1,60}[a-z.],?\s(?:19|20)\d\d[a-z]?
          (?:[;,][^()]{0,200}\d{4}[a-z]?)?\)
        | (?<=al\.\s)\((?:19|20)\d\d[a-z]?\))
    | (?P<tag></?(?i:[abiup]|br|em|strong|su[bp]|span|div|img|center|small|font|code|li|[uo]l|h[\dr]
        |details|summary|fig\w+|mark)(?:\s[^<>]{0,1000}|/)?>)
    | (?P<entity>&\#?\w{1,10};)
    | \\(?P<escaped>[^\w\s]|_)
    | (?P<space>\r\n?|\n)
    """,
    re.VERBOSE | re.DOTALL,
)
_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n(?=[\w-]+:).*?\n(?:---|\.\.\.)[ \t]*\r?(?:\n|\Z)", re.DOTALL)
_FRONT_ABSTRACT = re.compile(r"(?m)^abstract:[ \t]*[|>]?-?(.*(?:\n(?:[ \t].*|\r?$))*)")
_WRAPPER = re.compile(r"\s*(`{3,})(?:markdown|md)\b")
_FOREIGN_BLOCK = re.compile(
    r"(?ims)^[ \t]*(?:(?P<fence>```|~~~).*?(?:^[ \t]*(?P=fence)|\Z)|(?P<comment><!--.*?(?:-->|\Z))"
    r"|(?P<html><table\b.*?(?:</table>|\Z))"
    r"|(?P<tex>\\begin\{(?P<name>[a-z]+\*?)\}.*?(?:\\end\{(?P=name)\}|\Z)))"
)
_INCLUDE = re.compile(r"\{\{<\s*include\s+(\S+)\s*>\}\}")
_LINE_LEAD = re.compile(r"[ \t>]*(?:(?:[-+*•]|\d{1,3}[.)])[ \t]+)*(?:#{1,6}[ \t]+)?")
_PIPE_CELL = re.compile(r"((?:\\.|[^|\\\r\n])*)\|?")
_TABLE_CAPTION = re.compile(r"(?:Table)?: ")
_HTML_PART = re.compile(r"(?is)<(tr)\b|<(t[dh]|caption)\b([^<>]*)>(.*?)(?=</?(?:t[dhr]|table|caption)\b|\Z)")
_NUMBERED_TITLE = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.?\s+[A-Z][^.:]{2,70}")
_PLAIN_LEVEL = 7  # a heading that is only a bold or bare line lies below all marked ones


def read(folder: Folder, path: str) -> Manuscript:
    builder = Builder(path)
    _Reader(folder, path, builder).read()
    return builder.manuscript


class _Reader:
    def __init__(self, folder: Folder, path: str, builder: Builder, depth: int = 0) -> None:
        self.folder, self.builder, self.depth = folder, builder, depth
        self.source = Source(path, folder.text(path))
        self.expander = Expander(folder, path)
        self.marked_level = 0

    def read(self) -> None:
        text, start = self.source.text, 0
        if front := _FRONT_MATTER.match(text):
            start = front.end()
            if abstract := _FRONT_ABSTRACT.search(front[0]):
                self.builder.heading(1, ABSTRACT)
                self.builder.paragraph(self._inline(*abstract.span(1)))
                self.builder.heading(1, "")
        elif wrapper := _WRAPPER.match(text):  # a model's reply, saved with its fence
            start = wrapper.end()
        for block in _FOREIGN_BLOCK.finditer(text, start):
            raw_latex = re.match(r"\s*```\{=(?:la)?tex\}", block[0])
            if block["fence"] and not raw_latex:
                continue
            self._blocks(start, block.start())
            start = block.end()
            if block["html"]:
                self._html_table(*block.span())
            elif raw_latex:
                latex.read_tokens(self._tex(block.start() + raw_latex.end(), start - 3), self.builder)
            elif block["tex"]:
                latex.read_tokens(self._tex(*block.span()), self.builder)
        self._blocks(start, len(text))

    def _tex(self, start: int, end: int) -> list[Piece]:
        return self.expander.expand(tokenize(self.source, start, end))

    def _blocks(self, start: int, end: int) -> None:
        parser = MarkdownIt("commonmark").enable("table").disable(["inline", "code", "html_block"])
        tokens = parser.parse(self.source.text[start:end])
        first, starts = self.source.line(start) - 1, self.source.line_starts

        def lines(token: Token) -> list[tuple[int, int]]:
            top, bottom = token.map or (0, 0)
            bounds = [min(max(offset, start), end) for offset in starts[first + top : first + bottom + 1]]
            return list(zip(bounds, [*bounds[1:], end], strict=True))[: bottom - top]

        for index, token in enumerate(tokens):
            if token.type == "heading_open" and token.markup.startswith("#"):
                self.marked_level = int(token.tag[1])
                self.builder.heading(self.marked_level, self._title(*lines(token)[0]).rstrip("# "))
            elif (
                token.type == "heading_open"
                and len(lines(token)) == 2
                and len(tokens[index + 1].content) < 100
            ):
                self.builder.heading(int(token.tag[1]), self._title(*lines(token)[0]))
            elif token.type in {"heading_open", "paragraph_open"}:
                self._paragraph(lines(tokens[index + 1]))
            elif token.type == "table_open":
                header, _, *body = lines(token)
                self._pipe_table([header, *body])

    def _after_lead(self, start: int, end: int) -> int:
        lead = _LINE_LEAD.match(self.source.text, start, end)
        return lead.end() if lead else start

    def _title(self, start: int, end: int) -> str:
        return plain(self._inline(self._after_lead(start, end), end))

    def _paragraph(self, lines: list[tuple[int, int]]) -> None:
        text = self.source.text
        if lines and self._plain_heading(*lines[0]):
            lines = lines[1:]
        if not lines:
            return
        piped = [index for index, line in enumerate(lines) if text[slice(*line)].lstrip().startswith("|")]
        if len(piped) > 1 and piped[-1] - piped[0] == len(piped) - 1:  # a table that breaks the syntax
            self._paragraph(lines[: piped[0]])
            self._pipe_table([lines[at] for at in piped if text[slice(*lines[at])].strip("|-:+= \t\r\n")])
            self._paragraph(lines[piped[-1] + 1 :])
            return
        start, end = self._after_lead(*lines[0]), lines[-1][1]
        raw = text[start:end].strip()
        kind: Kind = (
            "equation" if raw.startswith(("$$", "\\[")) else "caption" if raw.startswith("![") else "prose"
        )
        if include := _INCLUDE.fullmatch(raw):
            self._include(include[1])
        elif (caption := _TABLE_CAPTION.match(raw)) and (tables := self.builder.manuscript.tables):
            pieces = self._inline(start + caption.end(), end)
            label = re.search(r"\{#([\w:-]+)", raw)
            tables[-1].caption, tables[-1].label = plain(pieces), label[1] if label else tables[-1].label
            self.builder.paragraph(pieces, "caption")
        else:
            self.builder.paragraph(self._inline(start, end), kind)

    def _plain_heading(self, start: int, end: int) -> bool:
        """Models often write a heading as a bold or numbered line."""
        raw = self.source.text[start:end].strip()
        title = raw.strip("*_: ")
        bare = re.sub(r"^[\d.]+\s+", "", title).strip("*_ ")
        numbered = None if self.marked_level else _NUMBERED_TITLE.fullmatch(title)
        if BIBLIOGRAPHY.fullmatch(bare) or bare.lower() == "abstract":
            self.builder.heading(self.marked_level + 1, bare)
        elif numbered and not re.search(r"\d", bare) and len(bare.split()) < 7:
            self.builder.heading(1 + numbered[1].count("."), bare)
        elif re.fullmatch(r"\*\*[^*\d]{2,60}\*\*:?", raw):
            self.builder.heading(_PLAIN_LEVEL, title)
        else:
            return False
        return True

    def _include(self, name: str) -> None:
        file = posixpath.normpath(posixpath.join(posixpath.dirname(self.source.file), name))
        if file not in self.builder.manuscript.files and self.depth < MAX_DEPTH:
            with self.folder.reading(file):
                reader = _Reader(self.folder, file, self.builder, self.depth + 1)
                self.builder.manuscript.files.append(file)
                reader.read()

    def _pipe_table(self, lines: list[tuple[int, int]]) -> None:
        text = self.source.text
        count = 1 + max((at for at, line in enumerate(lines) if "|" in text[slice(*line)]), default=-1)
        lines, prose = lines[:count], lines[count:]  # prose may follow with no empty line
        rows = []
        for start, end in lines:
            line = text[start:end].rstrip()
            first = start + len(line) - len(line.lstrip(" \t>").removeprefix("|"))
            cells = _PIPE_CELL.finditer(text, first, start + len(line))
            rows.append([Cell(self._inline(*cell.span(1))) for cell in cells if cell[0]])
        if lines:
            self.builder.table(rows, self._piece("", *lines[0]), 1)
        self._paragraph(prose)

    def _html_table(self, start: int, end: int) -> None:
        rows: list[list[Cell]] = []
        covered: set[tuple[int, int]] = set()
        caption: list[Piece] = []
        column = 0
        for part in _HTML_PART.finditer(self.source.text, start, end):
            if part[1]:
                rows.append([])
                column = 0
            elif part[2].lower() == "caption":
                caption = self._inline(*part.span(4))
            elif rows:
                while (len(rows), column) in covered:
                    rows[-1].append(Cell())
                    column += 1
                wide, tall = (_reach(part[3], name) for name in ("colspan", "rowspan"))
                covered |= {
                    (len(rows) + down, column + across) for down in range(1, tall) for across in range(wide)
                }
                rows[-1].append(Cell(self._inline(*part.span(4)), wide, tall))
                column += wide
        table = self.builder.table(rows, self._piece("", start, start))
        self.builder.paragraph(caption, "caption")
        if table and caption:
            table.caption = plain(caption)

    def _piece(self, text: str, start: int, end: int) -> Piece:
        return Piece(text, self.source.file, self.source.line(start), Span(self.source.file, start, end))

    def _inline(self, start: int, end: int) -> list[Piece]:
        text, pieces = self.source.text, []
        for match in _INLINE.finditer(text, start, end):
            pieces.append(self._piece(text[start : match.start()], start, match.start()))
            pieces += self._markup(match)
            start = match.end()
        return [*pieces, self._piece(text[start:end], start, end)]

    def _markup(self, match: re.Match[str]) -> Iterator[Piece]:
        kind, whole = match.lastgroup or "", self._piece("", *match.span())
        if kind in {"code", "escaped"}:
            yield self._piece(match[kind], *match.span(kind))
        elif kind == "tex":
            start = match.start()
            for percent in re.finditer(r"(?<!\\)%|\Z", match[0]):  # here it starts no comment
                end = match.start() + percent.start()
                yield from text_of(Cursor.over(self._tex(start, end)))
                yield self._piece(percent[0], end, end + len(percent[0]))
                start = end + 1
        elif kind == "ref":
            yield whole._replace(text="[ref]", refs=(match["label"],))
        elif kind == "entity":
            yield whole.saying(html.unescape(match[0]))
        elif kind == "tag":
            yield whole.saying(
                {"<su": "^" if "p" in match[0][:4] else "_", "<br": " "}.get(match[0][:3].lower(), "")
            )
        elif kind != "drop":
            yield whole.saying("[cite]" if kind == "cite" else " ")


def _reach(attributes: str, name: str) -> int:
    count = re.search(rf"(?i){name}\s*=\s*[\"']?([1-9]\d?)", attributes)
    return min(int(count[1]), MAX_MERGE) if count else 1
