"""Checks that what a reviewer cites is there, and that what it calls absent is not."""

import re
import unicodedata
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from claimtie.agents.reviewer.answer import Quote
from claimtie.agents.reviewer.staged import EVIDENCE_KINDS, Staged

LINE_SLACK = 3  # models miscount a little; further off, they were looking at something else
MAX_RENDERED_SLACK = 500
MAX_QUOTE_LINES = 40
MIN_QUOTE_CHARS = 4  # less stands almost anywhere, unless it is all that the line holds

IGNORED = re.compile(r"""[\s"'`‘’“”„«»]|\\(?=["'])""")
DASHES = str.maketrans("−–—‐‑", "-----")
LINE_NUMBER = re.compile(r"^\s*\d+: ", re.MULTILINE)


def find(staged: Staged, quote: Quote) -> int | None:
    """The line on which the quote starts, if it stands at its cited place."""
    file = staged.get(quote.file)
    if file is None:
        return None
    # The lines of a file that was turned into text are our own, so there the file is the cited place.
    slack = LINE_SLACK if file.places is None else min(len(file.lines), MAX_RENDERED_SLACK)
    nearest_first = sorted(range(-slack, slack + 1), key=abs)
    for text in (quote.text, LINE_NUMBER.sub("", quote.text)):
        for line in (quote.line + offset for offset in nearest_first):
            if 0 < line <= len(file.lines) and _starts_on(file.lines, line, _bare(text)):
                return line
    return None


def why_not(staged: Staged, quote: Quote) -> str:
    file = staged.get(quote.file)
    if file is None:
        return f"there is no file {quote.file!r}"
    wanted = _bare(quote.text)
    elsewhere = next((n for n, line in enumerate(file.lines, 1) if wanted in _bare(line)), None)
    hint = f" (it stands on line {elsewhere})" if elsewhere and len(wanted) >= MIN_QUOTE_CHARS else ""
    return f"{quote.text[:200]!r} does not stand at {file.path}:{quote.line}{hint}"


def file_is_absent(staged: Staged, name: str) -> bool:
    """By its last part, so that a file that was only moved is not called missing. Never where none looked."""
    path = PurePosixPath(name.strip().replace("\\", "/"))
    if any(map(path.is_relative_to, staged.unlisted)) or staged.folder.has(str(path)):
        return False
    wanted = path.name.lower()
    parts = {part.lower() for known in staged.all_paths for part in known.split("/")}
    return bool(wanted) and not any(part == wanted or fnmatchcase(part, wanted) for part in parts)


def text_is_absent(staged: Staged, text: str) -> bool:
    """Never of a number, which may be stored in another scale or derived, nor while evidence is unread."""
    wanted = _letters(text)
    if sum(map(str.isalpha, wanted)) < 3 or staged.evidence_unread:
        return False
    files = [file for kind in EVIDENCE_KINDS for file in staged.of_kind(kind)]
    return not any(wanted in _letters(file.path + "".join(file.lines)) for file in files)


def _starts_on(lines: list[str], line: int, wanted: str) -> bool:
    first = _bare(lines[line - 1])
    if len(wanted) < MIN_QUOTE_CHARS:
        return bool(wanted) and wanted == first
    following = _bare("".join(lines[line : line + MAX_QUOTE_LINES]))
    return 0 <= (first + following).find(wanted) < len(first)


def _bare(text: str) -> str:
    return IGNORED.sub("", unicodedata.normalize("NFKC", text)).translate(DASHES)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()
