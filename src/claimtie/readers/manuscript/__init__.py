"""Manuscripts in any format to sentences and tables, with each number in its place."""

from importlib import import_module
from pathlib import PurePosixPath

from claimtie.readers.folder import Folder, parsing
from claimtie.schema.errors import UnreadableError
from claimtie.schema.manuscript import Manuscript, Span

# Each module has `read(folder, path)`, and is imported only when its format is met.
READERS = {
    **dict.fromkeys([".tex", ".ltx"], "latex"),
    **dict.fromkeys([".md", ".markdown", ".qmd", ".rmd", ".txt", ".rst"], "markdown"),
    ".pdf": "pdf",
    ".docx": "docx",
}


def read_manuscript(folder: Folder, path: str) -> Manuscript:
    suffix = PurePosixPath(path).suffix.lower()
    if suffix not in READERS:
        raise UnreadableError("a manuscript must be LaTeX, Markdown, Quarto, PDF or docx")
    reader = import_module(f"{__name__}.{READERS[suffix]}")
    with parsing(suffix):
        manuscript: Manuscript = reader.read(folder, path)
    for passage in manuscript.passages():
        for number in passage.numbers:
            if number.span and "^" in number.text:
                number.span = _balanced(number.span, folder.text(number.span.file))
    return manuscript


def _balanced(span: Span, source: str) -> Span:
    """The span of 10$^{-3}$ takes in the marks that close what it opens."""
    end = span.end
    while (
        source.startswith("}", end)
        and source.count("{", span.start, end) > source.count("}", span.start, end)
    ) or (source.startswith("$", end) and source.count("$", span.start, end) % 2):
        end += 1
    return Span(span.file, span.start, end)
