"""A validated draft as Markdown or LaTeX. The analyst's words stay text in both."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from claimtie.reports.text import markdown_table, markdown_text, one_line
from claimtie.schema.research import CITATION, Answer, Draft, DraftTable, Figure, Paper, Section

BLOCK_START = re.compile(r"^(?:[#=]|[-+](?=[ -]))|(?<=^\d)[.)](?= )|(?<=^\d\d)[.)](?= )")
WIDE_COLUMN = 30  # characters; a longer cell wraps
PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[margin=25mm]{geometry}
\usepackage{amsmath,amssymb,booktabs,graphicx,tabularx}"""


@dataclass(frozen=True)
class Document:
    draft: Draft
    papers: Mapping[str, Paper]
    provisional: set[str]
    """Texts of the draft to mark."""
    warnings: Sequence[str]
    failures: Sequence[str]
    closing: str

    def sections(self) -> Iterator[Section]:
        if answers := self.draft.answers:
            rows = [
                [_quantity(answer), answer.value or f"not measured: {answer.reason}"] for answer in answers
            ]
            yield Section(
                heading="Answers", tables=[DraftTable(caption="", header=["Quantity", "Value"], rows=rows)]
            )
        yield from self.draft.sections
        if self.warnings:
            yield Section(heading="Warnings", paragraphs=list(self.warnings))

    def text(self, text: str, escape: Callable[[str], str], cite: Callable[[str, str], str]) -> str:
        first, *rest = CITATION.split(one_line(text))
        parts = [escape(first)]
        for key, place, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            if key not in self.papers:
                parts.append(escape(f"[@{key}, {place}]"))
            elif place and not self.papers[key].file:
                parts.append(cite(key, escape(f"{place}, not checked")))
            else:
                parts.append(cite(key, escape(place or "")))
            parts.append(escape(after))
        return "".join(parts) + (" (provisional)" if text in self.provisional else "")


def markdown(document: Document) -> str:
    def say(text: str) -> str:
        return document.text(text, _markdown, lambda key, place: f"[@{key}{', ' * bool(place)}{place}]")

    blocks = [f"# {say(document.draft.title)}"]
    for section in document.sections():
        blocks.append(f"## {say(section.heading)}")
        blocks += [BLOCK_START.sub(r"\\\g<0>", say(text)) for text in section.paragraphs]
        for table in section.tables:
            blocks.append(markdown_table(table.header, table.rows, say))
            blocks += [f"Table: {say(table.caption)}"] if table.caption else []
        for figure in section.figures:
            blocks += [f"![](<{figure.file}>)", f"Figure: {say(figure.caption)}"]
    if document.failures:
        blocks += [
            "## Failed steps",
            "\n".join(["```", *(f"- {one_line(f)}" for f in document.failures), "```"]),
        ]
    blocks += ["## Provenance", say(document.closing)]
    if document.papers:
        references = [f"- {key}: {markdown_text(paper.citation)}" for key, paper in document.papers.items()]
        blocks += ["## References", "\n".join(references)]
    return "\n\n".join(blocks) + "\n"


def latex(document: Document) -> str:
    from pylatexenc.latexencode import UnicodeToLatexEncoder

    escape = UnicodeToLatexEncoder(unknown_char_policy="keep", unknown_char_warning=False).unicode_to_latex

    def say(text: str) -> str:
        return document.text(text, escape, lambda key, place: rf"\cite{f'[{place}]' * bool(place)}{{{key}}}")

    blocks = [
        PREAMBLE,
        rf"\title{{{say(document.draft.title)}}}\author{{}}\date{{}}",
        r"\begin{document}\maketitle",
    ]
    for section in document.sections():
        blocks += [rf"\section{{{say(section.heading)}}}", *map(say, section.paragraphs)]
        blocks += [_latex_table(table, say) for table in section.tables]
        blocks += [_latex_figure(figure, say) for figure in section.figures]
    if document.failures:
        blocks += [
            r"\section{Failed steps}",
            *(rf"\texttt{{{escape(one_line(f))}}}" for f in document.failures),
        ]
    blocks += [r"\section{Provenance}", say(document.closing)]
    if document.papers:
        items = [
            rf"\bibitem{{{key}}} {escape(one_line(paper.citation))}" for key, paper in document.papers.items()
        ]
        blocks.append("\n".join([r"\begin{thebibliography}{9}", *items, r"\end{thebibliography}"]))
    return "\n\n".join([*blocks, r"\end{document}"]) + "\n"


def _quantity(answer: Answer) -> str:
    return f"{answer.quantity} ({answer.result})" if answer.result and answer.value else answer.quantity


def _markdown(text: str) -> str:
    """Keeps the spaces on either side of a citation."""
    return markdown_text(f".{text}.")[1:-1]


def _latex_table(table: DraftTable, say: Callable[[str], str]) -> str:
    columns = zip(table.header, *table.rows, strict=True)
    layout = "".join("X" if max(map(len, column)) > WIDE_COLUMN else "l" for column in columns)
    kind, width = ("tabularx", r"{\linewidth}") if "X" in layout else ("tabular", "")
    # After \\ or a rule, a cell that opens with [ or * would be read as an option.
    header, *rows = (rf"{{}}{' & '.join(map(say, row))} \\" for row in (table.header, *table.rows))
    caption = [rf"\caption{{{say(table.caption)}}}"] if table.caption else []
    grid = [rf"\begin{{{kind}}}{width}{{{layout}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
    return "\n".join([r"\begin{table}[!ht]\centering", *caption, *grid, rf"\end{{{kind}}}", r"\end{table}"])


def _latex_figure(figure: Figure, say: Callable[[str], str]) -> str:
    image = rf"\includegraphics[width=0.8\linewidth]{{{figure.file}}}"
    caption = rf"\caption{{{say(figure.caption)}}}"
    return "\n".join([r"\begin{figure}[!ht]\centering", image, caption, r"\end{figure}"])
