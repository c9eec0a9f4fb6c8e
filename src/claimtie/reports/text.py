"""Keeps a project's own text inert wherever it is shown."""

import re
from collections.abc import Callable, Iterable, Sequence

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
MARKDOWN_ACTIVE = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
FORMULA_START = ("=", "+", "-", "@", "\t", "\r")


def printable(text: str) -> str:
    """Without the control characters that move a terminal's cursor or reorder its text."""
    return CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str, limit: int = 10_000) -> str:
    line = printable(" ".join(text.split()))
    return line if len(line) <= limit else f"{line[: limit - 1]}…"


def markdown_text(text: str) -> str:
    return MARKDOWN_ACTIVE.sub(r"\\\g<0>", one_line(text))


def markdown_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], escape: Callable[[str], str] = markdown_text
) -> str:
    lines = [[escape(str(cell)) for cell in row] for row in (header, *rows)]
    lines.insert(1, ["---"] * len(header))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def csv_text(text: str) -> str:
    """A cell that a spreadsheet will not take for a formula."""
    return printable(f"'{text}" if text.lstrip(" ").startswith(FORMULA_START) else text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
