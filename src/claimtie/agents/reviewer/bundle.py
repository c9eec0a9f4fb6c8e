"""Fits a project into one prompt: the most telling files first, with line numbers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from claimtie.agents.reviewer.staged import Reading, Staged, StagedFile
from claimtie.prompts import fenced

PAPER_SHARE = 0.4
SHARES = {"code": 0.62, "result": 0.23, "log": 0.08, "config": 0.03, "note": 0.02, "data": 0.02}
"""Of the room that the paper leaves. What one group does not need goes to the others, in this order."""
DATA_FOLDER = re.compile(r"(^|/)(data|datasets?)/")
READ_FROM_THE_TOP = {"paper", "code"}
MIN_EXCERPT_CHARS = 900  # a smaller piece of a file says nothing
MAX_DATA_LINE = 3000
SERIES_ENDS = 3  # numbers kept at each end of a list with one to a line
COPY_SHARE = 0.7  # of its lines in common makes a script a variant of another
LEFT_OUT_SHARE = 0.02

LONE_NUMBER = re.compile(r"\s*[-+]?\d[\d.eE+-]*,?\s*")


@dataclass
class _Excerpt:
    """`rows` are the lines worth showing, and `implied` those that the reader knows without seeing."""

    file: StagedFile
    rows: dict[int, str]
    implied: set[int]
    remark: str = ""

    @property
    def size(self) -> int:
        return (
            sum(map(len, self.rows.values())) + len(self.rows) + len(self.file.path) + len(self.remark) + 40
        )


def bundle(staged: Staged, room: int, reading: Reading) -> str:
    """At most about `room` characters. The lines shown are noted in `reading`."""
    excerpts = {
        group: _excerpts(file for file in staged.files.values() if _group(file) == group)
        for group in ("paper", *SHARES)
    }
    wanted = {kind: sum(excerpt.size for excerpt in group) for kind, group in excerpts.items()}
    usable = int(room * (1 - LEFT_OUT_SHARE))
    given = {"paper": min(wanted["paper"], int(usable * PAPER_SHARE))}
    given |= {
        kind: min(wanted[kind], int((usable - given["paper"]) * share)) for kind, share in SHARES.items()
    }
    for kind in given:
        given[kind] = min(wanted[kind], given[kind] + usable - sum(given.values()))
    parts, left_out = [], []
    for kind, group in excerpts.items():
        sizes = [excerpt.size for excerpt in group]
        allowances = (
            _in_turn(sizes, given[kind]) if kind in READ_FROM_THE_TOP else _evenly(sizes, given[kind])
        )
        for excerpt, allowance in zip(group, allowances, strict=True):
            if allowance >= min(excerpt.size, MIN_EXCERPT_CHARS):
                parts.append(_show(excerpt, allowance, reading))
            else:
                left_out.append(excerpt.file.path)
    if hidden := [*left_out, *(unread.file for unread in staged.unread)]:
        names = "\n".join(hidden)[: int(room * LEFT_OUT_SHARE)]
        parts.append(f"### {len(hidden)} more files exist and are not shown\n{fenced(names)}")
    return "\n\n".join(parts)


def _group(file: StagedFile) -> str:
    return "data" if file.kind == "result" and DATA_FOLDER.search(file.path) else file.kind


def _excerpts(files: Iterable[StagedFile]) -> list[_Excerpt]:
    excerpts: list[_Excerpt] = []
    originals: dict[str, set[str]] = {}
    first_with: dict[tuple[str, ...], str] = {}
    for file in files:
        numbered = {number: line for number, line in enumerate(file.lines, 1) if line.strip()}
        twin = first_with.setdefault(tuple(numbered.values()), file.path)
        shown, remark = list(numbered), ""
        if twin != file.path:
            shown, remark = [], f"[the same as {twin}]"
        elif file.kind == "code":
            shown, remark = _new_lines(file.path, numbered, originals)
        elif file.kind != "paper":
            shown = [number for number in numbered if not _inside_series(file.lines, number)]
        rows = {number: f"{number}: {_halved(numbered[number])}" for number in shown}
        excerpts.append(_Excerpt(file, rows, set(numbered) - set(rows) if remark else set(), remark))
    return excerpts


def _new_lines(path: str, numbered: dict[int, str], originals: dict[str, set[str]]) -> tuple[list[int], str]:
    """Agents copy a script for each run. Of a copy, only what differs is shown."""
    lines = set(numbered.values())
    for original, known in originals.items():
        if len(lines & known) > COPY_SHARE * max(len(lines), len(known)):
            new = [number for number, line in numbered.items() if line not in known]
            return new, f"[a variant of {original}: only the lines that it does not have]"
    if len(originals) < 100:
        originals[path] = lines
    return list(numbered), ""


def _inside_series(lines: list[str], number: int) -> bool:
    around = lines[max(number - 1 - SERIES_ENDS, 0) : number + SERIES_ENDS]
    return len(around) > 2 * SERIES_ENDS and all(map(LONE_NUMBER.fullmatch, around))


def _halved(line: str) -> str:
    text = line.lstrip(" ")
    return " " * ((len(line) - len(text)) // 2) + text.rstrip()


def _in_turn(sizes: list[int], room: int) -> list[int]:
    allowances = []
    for size in sizes:
        allowances.append(min(size, room) if room >= min(size, MIN_EXCERPT_CHARS) else 0)
        room -= allowances[-1]
    return allowances


def _evenly(sizes: list[int], room: int) -> list[int]:
    """A least piece for as many of the first files as fit; then small files whole, and the rest alike."""
    allowances = _in_turn([min(size, 2 * MIN_EXCERPT_CHARS) for size in sizes], room)
    waiting = sorted((index for index, given in enumerate(allowances) if given), key=sizes.__getitem__)
    for place, index in enumerate(waiting):
        allowances[index] = min(sizes[index], room // (len(waiting) - place))
        room -= allowances[index]
    return allowances


def _show(excerpt: _Excerpt, allowance: int, reading: Reading) -> str:
    file, rows = excerpt.file, excerpt.rows
    if allowance < excerpt.size:
        rows = _shortened(rows, allowance - len(file.path) - 80, file.kind in READ_FROM_THE_TOP)
    whole = [number for number, row in rows.items() if row == excerpt.rows[number]]
    reading.saw(file.path, [*whole, *excerpt.implied])
    text, last = [excerpt.remark] if excerpt.remark else [], 0
    for number in [*sorted(rows), len(file.lines) + 1]:
        if not excerpt.remark and any(line.strip() for line in file.lines[last : number - 1]):
            text.append(f"[lines {last + 1}-{number - 1} not shown]")
        text += [rows[number]] if number in rows else []
        last = number
    return f"### {file.path} ({_group(file)})\n{fenced(chr(10).join(text))}"


def _shortened(rows: dict[int, str], room: int, from_the_top: bool) -> dict[int, str]:
    """Data is cut in the middle, since a run's outcome stands at its end."""
    numbers = list(rows)
    if not from_the_top:
        numbers = [number for pair in zip(numbers, reversed(numbers), strict=True) for number in pair]
    longest = room if from_the_top else max(min(MAX_DATA_LINE, room // 4), room // len(rows))
    kept = {}
    for number in dict.fromkeys(numbers):
        row = rows[number] if len(rows[number]) <= longest else f"{rows[number][: longest - 20]} [line cut]"
        room -= len(row) + 1
        if room < 0:
            break
        kept[number] = row
    return kept
