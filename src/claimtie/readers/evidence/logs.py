"""Logs and other plain text: labelled values, series and text tables, read as a stream."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from claimtie.readers.evidence.grid import read_grid
from claimtie.readers.evidence.log_lines import MAX_LABEL_CHARACTERS, MAX_PARSED_CHARACTERS, Shape, shape_of
from claimtie.readers.evidence.rows import Row
from claimtie.readers.evidence.summaries import MAX_SERIES, Series
from claimtie.readers.evidence.values import TERMINAL_CODES, Path, parse_value, step_of
from claimtie.readers.folder import Folder
from claimtie.schema.errors import UnreadableError
from claimtie.schema.evidence import Evidence

MAX_NAMED_LABELS = (
    20_000  # past this, lines are named by sample: values are then pooled under their own label
)
MAX_HELD_VALUES = 2_000_000  # in all series of one log, which is some 150 MB
_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_RULE = re.compile(r"[\s|+:=_─-╿-]*")
_Line = tuple[int, str, Shape]


def read_log(folder: Folder, file: str) -> Iterator[Evidence]:
    return read_text(file, folder.blocks(file))


def read_text(file: str, blocks: Iterable[str]) -> Iterator[Evidence]:
    return _Log(file).read(_lines(blocks))


def _lines(blocks: Iterable[str]) -> Iterator[_Line]:
    number = 0
    for block in blocks:
        block = TERMINAL_CODES.sub("", block).removesuffix("\n").replace("−", "-")
        masked = block.encode(errors="replace").translate(_ZEROS).decode()
        for line, mask in zip(block.split("\n"), masked.split("\n"), strict=True):
            number += 1
            yield number, line, shape_of(mask[:MAX_PARSED_CHARACTERS])


def _cells(text: str, header: bool = False) -> list[str]:
    """Wide gaps divide words. Any gap divides values, but a lone "MLP 2" before a wide gap is a name."""
    if re.search("[|│┃]", text):
        return [cell.strip(" *") for cell in re.split("[|│┃]", text.strip().strip("|│┃"))]
    cells: list[str] = []
    for chunk in re.split(r"\s{2,}|\t", re.sub(r" ?(±|\+/-) ?", r"\1", text.strip())):
        words = chunk.split()
        named = (
            len(words)
            if header or (not cells and re.fullmatch(r"[A-Za-z].* \d+", chunk) and chunk != text.strip())
            else 0
        )
        named = named or next((at for at in range(len(words), 0, -1) if not _is_value(words[at - 1])), 0)
        cells += [*filter(None, [" ".join(words[:named])]), *words[named:]]
    return cells


def _header(above: str, width: int) -> list[str]:
    """The line above a table, if it has a name for each column, or for each but the first."""
    for names in (_cells(above, header=True), above.lstrip("# ").split()):
        if names and 0 <= width - len(names) <= 1 and not above.rstrip().endswith((":", ".")):
            return [""] * (width - len(names)) + names
    return []


def _is_value(cell: str) -> bool:
    return cell.lower() in {"nan", "-", "n/a"} or parse_value(cell) is not None


class _Log:
    def __init__(self, file: str) -> None:
        self.file = file
        self.headings: dict[str, str] = {}
        self.series: dict[Path, Series] = {}
        self.targets: dict[tuple[str, ...], tuple[list[Series], Path]] = {}
        self.progress: dict[Path, tuple[float, int]] = {}
        self.held = 0

    def read(self, lines: Iterator[_Line]) -> Iterator[Evidence]:
        above = ""
        pending: _Line | None = None
        while current := pending or next(lines, None):
            pending = None
            number, line, shape = current
            if shape.tabular:
                after: list[_Line] = []
                yield from read_grid(
                    self.file, self._context(), self._table(above, chain([current], lines), after)
                )
                above, pending = "", after[0] if after else None
                continue
            if shape.heading is not None:
                self._open(shape.heading, line[shape.start :])
            if shape.fields:
                self._record(number, line, shape)
                above = line[shape.start : MAX_PARSED_CHARACTERS] if "  " in line else ""
            elif not _RULE.fullmatch(line, shape.start):
                above = line[shape.start : MAX_PARSED_CHARACTERS]
        for path, series in self.series.items():
            yield from series.evidence(self.file, path)

    def _table(self, above: str, lines: Iterator[_Line], after: list[_Line]) -> Iterator[Row]:
        """The rows up to the first other line, which is left in `after`. They align to the right."""
        width = 0
        for number, line, shape in lines:
            text = line[shape.start :]
            if _RULE.fullmatch(text) and (text.strip() or width > 3):
                continue
            if not shape.tabular:
                after.append((number, line, shape))
                return
            cells = _cells(text[:MAX_PARSED_CHARACTERS])
            if not width:
                width = len(cells)
                if any(map(_is_value, cells)) and (header := _header(above, width)):
                    yield number, header
            surplus = max(len(cells) - width, 0)
            yield (
                number,
                [" ".join(cells[: surplus + 1]), *[""] * (width - len(cells)), *cells[surplus + 1 :]],
            )

    def _context(self) -> Path:
        return tuple(self.headings.values())

    def _open(self, role: str, text: str) -> None:
        """A heading ends those that were opened within the last of its role."""
        while role in self.headings:
            self.headings.popitem()
        self.headings.pop("", None)
        self.headings[role] = text.strip(" \t-=*#:.[]")[:MAX_LABEL_CHARACTERS]
        self.targets.clear()

    def _record(self, number: int, line: str, shape: Shape) -> None:
        key = (*[line[part] for part in shape.words], shape.key)
        known = self.targets.get(key) or self._bind(key, line, shape)
        if shape.counter:
            count, run = float(line[shape.counter].replace(",", "")), known[1]
            last, restarts = self.progress.get(run, (count, 0))
            self.progress[run] = count, restarts + (count < last)
            if count < last:
                self.targets.clear()
                known = self._bind(key, line, shape)
        for series, field in zip(known[0], shape.fields, strict=True):
            value = float(line[field.digits].replace(",", ""))
            if math.isfinite(value):
                series.values.append(value)
                series.lines.append(number)
                series.step = field.step if field.step is not None else step_of(line[field.digits])
        self.held += len(shape.fields)
        if self.held > MAX_HELD_VALUES:
            self._condense()

    def _bind(self, key: tuple[str, ...], line: str, shape: Shape) -> tuple[list[Series], Path]:
        """The series of each field. A counter that starts again opens a new run of the same name."""
        labels = [
            (" ".join(filter(None, (line[part] for part in field.label))), *field.suffix)
            for field in shape.fields
        ]
        named = len(self.series) < MAX_NAMED_LABELS
        owner = (*self._context(), *(_name(line[part]) for part in shape.naming)) if named else ()
        owner = tuple(dict.fromkeys(owner))
        run = (*owner, *labels[-1])
        restarts = self.progress.get(run, (0, 0))[1] if shape.counter and named else 0
        paths = [(*owner, *([f"[{restarts}]"] if restarts else []), *label) for label in labels]
        if len(self.series) > 5 * MAX_NAMED_LABELS:
            raise UnreadableError(f"it is past the limit of {5 * MAX_NAMED_LABELS:,} different labels")
        if len(self.targets) > MAX_NAMED_LABELS:
            self.targets.clear()
        units = (field.unit for field in shape.fields)
        series = [
            self.series.setdefault(path, Series(unit=unit)) for path, unit in zip(paths, units, strict=True)
        ]
        self.targets[key] = series, run
        return series, run

    def _condense(self) -> None:
        """The longest series go first, until half of the room is free."""
        self.held = sum(len(series.values) for series in self.series.values())
        for series in sorted(self.series.values(), key=lambda series: -len(series.values)):
            if self.held > MAX_HELD_VALUES // 2 or len(series.values) > MAX_SERIES:
                self.held -= len(series.values)
                series.condense()


def _name(text: str) -> str:
    """ "seed 1" and "'model': 'bert" read as they do in a table: "seed=1" and "model=bert"."""
    return re.sub(r"""['"]?\s*[:=]\s*['"]?|(?<=[sS]eed) (?=\d)""", "=", text)
