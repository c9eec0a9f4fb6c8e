"""A table as a grid of numbers, each with the labels of its row and column."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field

from claimtie.gates.provenance import cues
from claimtie.gates.provenance.agreement import Reading
from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.cues import cue
from claimtie.gates.provenance.sentences import zone
from claimtie.schema.manuscript import Passage, Table

Spot = tuple[int, int]
SLOTS = 8  # numbers in one cell, as in "85.2 (+3.1)": each is a column of its own
REACH = 18  # rows or columns either side that bear on a cell
MOST_NUMBERS = 6  # a cell with more lists the values of a setting
_UNITS = {"KB", "MB", "GB", "TB", "FPS"}
MOST_LETTERS = 8  # a cell with more is a label or a remark

_DESCRIBES = cue(
    r"hyper-?param|\bparameters? (?:used|tested|values?|settings?)|(?:simulation|model|training) parameters|"
    r"^(?:param\w+|setting) value|statistics of|notation|\bexpected\b|\bprojected\b|timeline|超参|"
    r"\b(?:data ?set|corpus|benchmark|workload)s? (?:statistics|summary|overview|characteristics|used)|"
    r"(?:training|model|experimental) (?:configurations?|settings|set-?up)\W*$"
)
_SETTING = cue(rf"^\W*(?:{cues.SETTING_NAMES}|epochs?|layers?|year|rank|size|id|[a-zα-ω](?:_\w+)?)\W*$")
_COUNT = cue(
    r"^#|^n\b|param|size|sample|class|feature|node|edge|dim|row|column|instance|example|train|test|total"
)


@dataclass(slots=True)
class Grid:
    table: Table
    cells: dict[Spot, Binding] = field(default_factory=dict)
    spreads: list[Binding] = field(default_factory=list)
    rows: dict[int, list[int]] = field(default_factory=dict)
    columns: dict[int, list[int]] = field(default_factory=dict)

    @property
    def bindings(self) -> list[Binding]:
        return [*self.cells.values(), *self.spreads]

    def above(self, spot: Spot) -> list[Spot]:
        """The other cells of its column, above or below, the nearest first."""
        return [(row, spot[1]) for row in nearest(self.columns[spot[1]], spot[0])]

    def beside(self, spot: Spot) -> list[Spot]:
        return [(spot[0], column) for column in nearest(self.rows[spot[0]], spot[1])]


def nearest(places: list[int], here: int) -> list[int]:
    at = bisect_left(places, here)
    around = places[max(0, at - REACH) : at + REACH]
    return sorted((place for place in around if place != here), key=lambda place: abs(place - here))


def _is_numeric(cell: Passage) -> bool:
    if not cell.numbers or any(letter.isalpha() for letter in cell.text[: cell.numbers[0].start]):
        return False
    if len(cell.numbers) > MOST_NUMBERS or re.match(r"-[A-Za-z]|\.\d", cell.text[cell.numbers[0].end :]):
        return False
    words = re.findall(r"[^\W\d]{2,}", re.sub(r"\([^()]*\)|\[cite\]", "", cell.text))
    return len(words) <= 1 and all(
        (len(word) <= MOST_LETTERS and not word.isupper()) or word in _UNITS for word in words
    )


def _are_bins(cells: list[Passage]) -> bool:
    """Ranges of round numbers, such as energy bands or age groups, name their rows."""
    return all(
        len(cell.numbers) == 2
        and cell.numbers[1].range_from
        and all(Reading.of(number).digits < 3 or number.step >= 1 for number in cell.numbers)
        for cell in cells
    )


def _label_columns(table: Table, body: list[list[Passage]]) -> set[int]:
    labels: set[int] = set()
    for column in range(len(body[0])):
        cells = [row[column] for row in body if any(letter.isalnum() for letter in row[column].text)]
        numeric = sum(map(_is_numeric, cells))
        heading = table.rows[table.header_rows - 1][column].text if table.header_rows else ""
        leading = column == len(labels) and column < len(body[0]) - 1
        measured = cues.METRIC.search(heading) or any(n.spread_of for cell in cells for n in cell.numbers)
        if (
            (leading and not measured and (column == 0 or _SETTING.search(heading) or _are_bins(cells)))
            or numeric * 3 < len(cells)
            or (leading and numeric * 2 <= len(cells))
        ):
            labels.add(column)
    return labels


def _is_band(row: list[Passage]) -> bool:
    """A row that only heads the rows below it."""
    filled = {id(cell): cell for cell in row if cell.text.strip()}
    return len(row) > 1 and len(filled) == 1 and not _is_numeric(next(iter(filled.values())))


def _distinct(texts: list[str]) -> tuple[str, ...]:
    cleaned = (text.replace("[cite]", "").replace("[ref]", "").strip() for text in texts)
    return tuple(dict.fromkeys(filter(None, cleaned)))


def read_grid(table: Table) -> Grid:
    grid = Grid(table)
    head, body = table.rows[: table.header_rows], table.rows[table.header_rows :]
    if not (data := [row for row in body if not _is_band(row)]):
        return grid
    label_columns = _label_columns(table, data)
    first_data = min(set(range(len(data[0]))) - label_columns, default=0)
    headings = [_distinct([row[column].text for row in head]) for column in range(len(data[0]))]
    results = _holds_results(table, " ".join(map(" ".join, headings)))
    band, above, seen = "", dict[int, str](), set[Passage]()
    for index, row in enumerate(body):
        if _is_band(row):
            band = next(cell.text for cell in row if cell.text.strip())
            continue
        for column in sorted(column for column in label_columns if column < first_data):
            if text := row[column].text.strip():
                above = {c: t for c, t in above.items() if c < column} | {
                    column: _label(text, headings[column])
                }
        labels = _distinct([band, *above.values()])
        text = " ".join([band, *(cell.text for cell in row)])
        quoted = cues.QUOTED.search(text) or (
            cues.QUOTED.search(table.caption) and re.search(r"\[cite\]|[†‡*]|et al", text)
        )
        for column, cell in enumerate(row):
            if column not in label_columns and cell not in seen and _is_numeric(cell):
                seen.add(cell)
                _add_cell(grid, (index, column), cell, labels, headings[column], results and not quoted)
    _relax_counts(grid)
    return grid


def _holds_results(table: Table, headings: str) -> bool:
    describes = _DESCRIBES.search(f"{headings} {table.caption.split('. ')[0]}")
    if cues.METRIC.search(headings):
        return not (describes and describes[0].lower() in {"expected", "projected"})
    announced = re.search(r"(?i)result|performance|ablation|compar", table.caption)
    return not describes and (zone(table.section) not in {"others", "setup"} or bool(announced))


def _label(text: str, heading: tuple[str, ...]) -> str:
    """A bare number takes its heading along: 3 under "Run" is "Run 3"."""
    return f"{heading[-1]}={text}" if heading and re.fullmatch(r"[-\d.,e%]+", text) else text


def _add_cell(
    grid: Grid, spot: Spot, cell: Passage, row: tuple[str, ...], column: tuple[str, ...], results: bool
) -> None:
    labels = " ".join((*row, *column))
    units = f"{labels} {cell.text} {'%' if re.search(r'%|percent', grid.table.caption) else ''}"
    context = f"{', '.join(row)} | {', '.join(column)}: {cell.text}".lstrip(" |:")
    firm = results and not any(
        _SETTING.search(label) and len(label) > 1 and not cues.METRIC.search(label)
        for label in (*row[-1:], *column[-1:])
    )
    slot, centres = 0, [number for number in cell.numbers if not number.spread_of]
    halves = column[-1].split(" / ") if column else []
    for number in cell.numbers:
        before = cell.text[: number.start]
        rough = bool(re.search(r"(?i)\b[nk] ?= ?$", before)) or (
            number.step >= 1 and before[-1:] in {"~", "≈"} and number.unit != "%"
        )
        if len(halves) == len(centres) > 1 and not number.spread_of:
            column = (*column[:-1], halves[min(slot, len(halves) - 1)].strip())
        signed = not (cues.CHANGE.search(" ".join(column)) or slot)
        binding = Binding(
            number,
            cell,
            Reading.of(number, units, signed=signed),
            context,
            firm and not rough,
            grid.table,
            row,
            column,
        )
        if re.search(r"[<>≤≥] ?$", before):
            continue
        if number.spread_of:
            grid.spreads.append(binding)
            continue
        at = (spot[0], spot[1] * SLOTS + slot)
        grid.cells[at] = binding
        grid.rows.setdefault(at[0], []).append(at[1])
        grid.columns.setdefault(at[1], []).append(at[0])
        slot += 1


def _relax_counts(grid: Grid) -> None:
    """Sizes of data and models, and whole numbers that never vary, describe the set-up."""
    for column, rows in grid.columns.items():
        cells = [grid.cells[row, column] for row in rows]
        whole = all(cell.number.step >= 1 and cell.number.unit != "%" for cell in cells)
        heading = " ".join(cells[0].column[-1:])
        constant = len({cell.number.value for cell in cells}) == 1
        sized = re.search(r"(?i)param", heading) or (whole and _COUNT.search(heading))
        ranges = whole and any(number.range_from for cell in cells for number in cell.passage.numbers)
        if (whole and constant) or ranges or (sized and not cues.METRIC.search(heading)):
            for cell in cells:
                cell.firm = False
