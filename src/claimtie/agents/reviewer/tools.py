"""A reviewer's read-only tools. They reach the staged copy and nothing else."""

import math
import statistics
from fnmatch import fnmatchcase

from claimtie.agents.loop import Tool
from claimtie.agents.reviewer.staged import Reading, Staged, StagedFile
from claimtie.readers.evidence import read_evidence
from claimtie.schema.errors import ClaimtieError

MAX_LISTED = 300
MAX_HITS = 60
MAX_HIT_CHARS = 240
MAX_VALUES_NAMED = 12


class Tools:
    def __init__(self, staged: Staged, reading: Reading, read_chars: int) -> None:
        self.staged = staged
        self.reading = reading
        self.read_chars = read_chars

    def offered(self) -> list[Tool]:
        return [
            Tool.of(self.list_files),
            Tool.of(self.read_file),
            Tool.of(self.search),
            Tool.of(self.statistic),
        ]

    def list_files(self, pattern: str = "*") -> str:
        """List the files whose path fits a glob pattern, each with its kind and its number of lines."""
        rows = [f"{file.path} ({file.kind}, {len(file.lines)} lines)" for file in self._matching(pattern)]
        rows += [
            f"{unread.file} (unreadable)" for unread in self.staged.unread if _fits(unread.file, pattern)
        ]
        return _first(rows, MAX_LISTED)

    def read_file(self, path: str, start: int = 1, end: int | None = None) -> str:
        """Read a file, or its lines from start to end, each after its number."""
        file = self.staged.get(path)
        if file is None:
            raise ClaimtieError(f"the project has no readable file {path!r}")
        rows: list[str] = []
        room = self.read_chars
        for number in range(max(start, 1), min(end or len(file.lines), len(file.lines)) + 1):
            row = f"{number}: {file.lines[number - 1]}"
            if len(row) > room:
                rows.append(f"[go on from line {number}]" if rows else f"{row[:room]} [line cut]")
                break
            rows.append(row)
            room -= len(row) + 1
            self.reading.saw(file.path, [number])
        return "\n".join(rows) or f"[{file.path} has {len(file.lines)} lines]"

    def search(self, text: str, pattern: str = "*") -> str:
        """Find the lines that contain a plain text, in any case, in the files that fit a glob pattern."""
        wanted = text.lower()
        hits = [
            f"{file.path}:{number}: {line[max(at - MAX_HIT_CHARS // 2, 0) :][:MAX_HIT_CHARS]}"
            for file in self._matching(pattern)
            for number, line in enumerate(file.lines, 1)
            if (at := line.lower().find(wanted)) >= 0
        ]
        return _first(hits, MAX_HITS)

    def statistic(self, pattern: str, key: str) -> dict[str, object]:
        """Count, mean, standard deviation, median, minimum and maximum of stored values: those in the result
        files and logs that fit a glob pattern, whose key path, column or label holds every word of `key`."""
        found = [
            value
            for file in self._matching(pattern)
            if file.kind in ("result", "log")
            for value in read_evidence(self.staged.folder, file.path)
            if all(word in value.locator.lower() for word in key.lower().split())
        ]
        numbers = [
            number for value in found for number in value.series or [value.value] if math.isfinite(number)
        ]
        if not numbers:
            raise ClaimtieError(f"no stored value in {pattern!r} has a key with {key!r}")
        return {
            "over": [f"{value.file}: {value.locator}" for value in found[:MAX_VALUES_NAMED]],
            "count": len(numbers),
            "mean": statistics.mean(numbers),
            "sample_deviation": statistics.stdev(numbers) if len(numbers) > 1 else None,
            "population_deviation": statistics.pstdev(numbers),
            "median": statistics.median(numbers),
            "minimum": min(numbers),
            "maximum": max(numbers),
        }

    def _matching(self, pattern: str) -> list[StagedFile]:
        return [file for file in self.staged.files.values() if _fits(file.path, pattern)]


def _fits(path: str, pattern: str) -> bool:
    pattern = pattern.removeprefix("./").replace("**/", "*").rstrip("/")
    return pattern in (path, ".", "") or any(fnmatchcase(path, form) for form in (pattern, f"{pattern}/*"))


def _first(rows: list[str], limit: int) -> str:
    more = [f"[and {len(rows) - limit} more: narrow the call]"] if len(rows) > limit else []
    return "\n".join([*rows[:limit], *more]) or "[nothing found]"
