"""Picks the main manuscript among a project's documents."""

import re
from pathlib import Path, PurePosixPath

from claimtie.agents.executor.kinds import head, words
from claimtie.readers.folder import Folder
from claimtie.schema.errors import ClaimtieError

FORMATS = {".tex": 30, ".md": 20, ".markdown": 20, ".qmd": 22, ".rmd": 22, ".docx": 18, ".pdf": 15}
"""A source outranks what was built from it, since its lines can be cited and healed."""
PAPER_WORDS = {"paper", "manuscript", "main", "preprint", "article", "submission", "thesis", "writeup"}
REPORT_WORDS = {"report", "narrative", "draft", "findings"}
OTHER_WORDS = {
    *("proposal", "plan", "idea", "ideas", "blueprint", "outline", "task", "todo", "prompt", "related"),
    *("references", "literature", "supp", "supplement", "supplementary", "appendix", "rebuttal", "letter"),
    *(
        "slides",
        "poster",
        "old",
        "backup",
        "archive",
        "changelog",
        "contributing",
        "agents",
        "claude",
        "skill",
    ),
}
NOT_A_PAPER_CLASS = re.compile(rb"\\documentclass(?:\[[^\]]*\])?\{(?:standalone|beamer|letter|subfiles)\}")
STYLE_GUIDE = re.compile(rb"\\title\{[^}]{0,80}(?:instructions|guidelines|template)", re.IGNORECASE)
ABSTRACT = re.compile(r"^\W{0,12}(?:\d\W{1,3})?(?:abstract|摘要)\b".encode(), re.IGNORECASE | re.MULTILINE)
MEASUREMENT = re.compile(rb"(?<![\w.=<>-])(?<!ython )\d+(?:\.\d+(?![\w+]|\.\d)|\s?%)")
TEX_INPUT = re.compile(rb"^[^%\n]*\\(?:input|include|subfile)\b", re.MULTILINE)
PEEK_BYTES = 256 * 1024  # reaches past a bibliography embedded ahead of the document
BYTES_PER_INPUT = 5_000  # a typical section


def named_manuscript(folder: Folder, paper: Path) -> str:
    """`paper` may be given from the project's folder or from the current one."""
    existing = [path.resolve() for path in (folder.root / paper, paper) if path.is_file()]
    if not existing:
        raise ClaimtieError(f"the manuscript {paper} does not exist")
    inside = [path for path in existing if path.is_relative_to(folder.root)]
    if not inside:
        raise ClaimtieError(f"the manuscript {paper} is outside {folder.root}: audit a folder that holds it")
    if inside[0].suffix.lower() not in FORMATS:
        raise ClaimtieError(f"cannot read {paper} as a manuscript: use one of {', '.join(FORMATS)}")
    return inside[0].relative_to(folder.root).as_posix()


def pick_manuscript(folder: Folder, documents: list[str]) -> tuple[str | None, str]:
    """The likeliest manuscript, and the words that tell the user so."""
    ranks = {file: rank for file in documents if (rank := _rank(folder, PurePosixPath(file)))}
    if not ranks:
        return None, "no manuscript found; code and results were audited"
    best, *rivals = sorted(ranks, key=lambda file: ranks[file], reverse=True)
    if not rivals:
        return best, "the only candidate"
    more = f" and {len(rivals) - 1} more" if rivals[1:] else ""
    return best, f"chosen over {rivals[0]}{more}; --paper names another"


def _rank(folder: Folder, path: PurePosixPath) -> tuple[int, int] | None:
    """How much the file looks like a paper, then its length. None if it cannot be the main one."""
    suffix = path.suffix.lower()
    name, place = words(path.stem), words(str(path.parent))
    if suffix not in FORMATS:
        return None
    start = head(folder, str(path), PEEK_BYTES).replace(b"\0", b"")
    score = FORMATS[suffix] + 12 * bool(name & PAPER_WORDS) + 4 * bool(name & REPORT_WORDS)
    score += 3 * bool(place & PAPER_WORDS) - len(path.parts)
    if suffix == ".tex":
        score += 12 if b"\\documentclass" in start else -25
        if NOT_A_PAPER_CLASS.search(start) or STYLE_GUIDE.search(start):
            return None
        if b"\\documentclass" not in start and not (name & PAPER_WORDS or b"\\section" in start):
            return None
    elif suffix == ".pdf":
        score += 8 * (len(re.findall(rb"/Type\s*/Page\b", start)) != 1)
    elif suffix != ".docx":
        if not (name & PAPER_WORDS or MEASUREMENT.search(start)):
            return None
        score += 10 * bool(ABSTRACT.search(start)) - 3 * ("readme" in name)
    if (name | place) & OTHER_WORDS:
        if suffix != ".tex" and not (name & PAPER_WORDS and not name & OTHER_WORDS):
            return None
        score -= 20
    return score, len(start) + BYTES_PER_INPUT * len(TEX_INPUT.findall(start))
