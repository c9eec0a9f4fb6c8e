"""Cells that are computed from other cells: gains, ratios, averages and totals."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from claimtie.gates.provenance.agreement import Reading
from claimtie.gates.provenance.arithmetic import OPERATIONS, Operand, Sum, settle
from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.changes import bind_changes
from claimtie.gates.provenance.cues import DELTAS, cue
from claimtie.gates.provenance.grid import SLOTS, Grid, Spot
from claimtie.gates.provenance.index import ValueIndex
from claimtie.gates.provenance.values import Kind, Value

Line = dict[int, Binding]
Formula = tuple[str, int, int, int | None]
"""The operation, the lines of its operands, and the fixed place of the second, such as the baseline's row."""

MOST_LINES = 14  # operands are looked for among the nearest lines
_COMPUTED = cue(
    rf"{DELTAS.pattern}|reduc|increas|decreas|speed.?up|ratio|overhead|saving|\brel\b|\bvs\b|diff|retention|degrad|impr|提升"
)
_TOTAL = cue(r"^\W*(?:total|sum|overall|all)\b|总计|合计")
_AVERAGE = cue(r"\b(?:avg|average|mean|overall|macro)\b|平均")


def bind_sums(grid: Grid, index: ValueIndex) -> None:
    columns: dict[int, Line] = {c: {r: grid.cells[r, c] for r in rows} for c, rows in grid.columns.items()}
    rows: dict[int, Line] = {r: {c: grid.cells[r, c] for c in spots} for r, spots in grid.rows.items()}
    for lines, across in ((columns, True), (rows, False)):
        for at, line in lines.items():
            if any(map(_open, line.values())):
                sample = next(iter(line.values()))
                label = " ".join(sample.column if across else sample.row)
                signs = across and all(cell.number.text[0] in "+-−" for cell in line.values())
                announced = bool(_COMPUTED.search(label)) or (across and at % SLOTS > 0) or signs
                _bind_formula(at, lines, announced)
                if across and (announced or DELTAS.search(grid.table.caption)):
                    bind_changes(list(line.values()), grid, index)
                if across:
                    _bind_shares(line, lines)
    for spot, cell in grid.cells.items():
        _bind_total(grid, spot, cell)


def _open(cell: Binding) -> bool:
    return cell.status != "MATCH" or cell.weak


def _reading(cell: Binding) -> Reading:
    return replace(cell.reading, signed=False, scales=(1.0, 100.0))


def _sum(formula: Formula, place: int, lines: dict[int, Line]) -> Sum | None:
    operation, first, second, fixed = formula
    cells = lines[first].get(place), lines[second].get(place if fixed is None else fixed)
    if cells[0] is None or cells[1] is None:
        return None
    operands = Operand.of(cells[0]), Operand.of(cells[1])
    name = operation.removeprefix("inverse ")
    return Sum(name, *operands) if name == operation else Sum(name, operands[1], operands[0])


def _formulas(at: int, place: int, lines: dict[int, Line]) -> Iterator[Formula]:
    others = sorted(
        (line for line in lines if line != at and place in lines[line]), key=lambda n: abs(n - at)
    )
    for first in others[:MOST_LINES]:
        for operation in OPERATIONS:
            yield from ((operation, first, second, None) for second in others[:MOST_LINES] if second != first)
            for fixed in sorted(lines[first], key=lambda n: abs(n - place))[: MOST_LINES * 2]:
                yield operation, first, first, fixed
                if operation != "difference":
                    yield f"inverse {operation}", first, first, fixed


def _bind_formula(at: int, lines: dict[int, Line], announced: bool) -> None:
    """Find formulas that hold along the line. `announced` says that its label speaks of a change."""
    line = lines[at]
    open_cells = {place: cell for place, cell in line.items() if _open(cell)}
    if not announced and (len(open_cells) * 2 < len(line) or len(lines) * len(line) > 150):
        return
    holding = {
        place: [
            formula
            for formula in _formulas(at, place, lines)
            if (found := _sum(formula, place, lines)) and found.agrees(_reading(cell))
        ]
        for place, cell in list(open_cells.items())[: MOST_LINES * 4]
    }
    evidence: Counter[Formula] = Counter()
    for place, formulas in holding.items():
        evidence.update(dict.fromkeys(formulas, line[place].reading.digits))
    for place, formulas in holding.items():
        best = max(formulas, key=evidence.__getitem__, default=None)
        # Each printed digit that a formula explains makes a coincidence ten times less likely.
        shared = sum(best in others for others in holding.values())
        enough = (
            evidence[best] >= (2 if announced else 7)
            and (shared > 1 or len(holding) < 3 or evidence[best] > 3)
            if best
            else False
        )
        accused = line[place].status == "MISMATCH" and line[place].basis == "structure"
        if (
            best
            and enough
            and (shared > 1 or (announced and not accused))
            and (found := _sum(best, place, lines))
        ):
            settle(line[place], found, _reading(line[place]))
    if evidence:
        _contradict(evidence.most_common(1)[0][0], holding, at, lines)


def _contradict(formula: Formula, holding: dict[int, list[Formula]], at: int, lines: dict[int, Line]) -> None:
    good = [lines[at][place] for place, formulas in holding.items() if formula in formulas]
    if len(good) < 2 or len(good) < 0.66 * len(holding) or sum(cell.reading.digits for cell in good) < 5:
        return
    for place, formulas in holding.items():
        cell, found = lines[at][place], _sum(formula, place, lines)
        if not formulas and found and (value := found.value()) and cell.status != "MATCH":
            cell.reading, cell.computed = _reading(cell), found
            reason = f"the cells in line with it are each a {found.operation}, and this one differs"
            cell.contradict(value, "arithmetic", reason, good[0].scale, weak=len(good) < 3)


def _part_sets(grid: Grid, spot: Spot, label: str, across: bool) -> Iterator[list[Binding]]:
    """The runs of cells that end beside this one, longest first, and the cells of the same metric."""
    row, column = spot
    places = (
        [(row, c) for c in grid.rows[row] if c % SLOTS == column % SLOTS]
        if across
        else [(r, column) for r in grid.columns[column]]
    )
    cells = [grid.cells[place] for place in places]
    at = places.index(spot)
    for side in (cells[:at], cells[:at:-1]):
        yield from (side[start:] for start in range(min(len(side) - 1, MOST_LINES)))
    cell = cells[at]
    yield [
        c
        for c in cells
        if c is not cell
        and (c.column if across else c.row)[-1:] == (cell.column if across else cell.row)[-1:]
    ]


def _bind_total(grid: Grid, spot: Spot, cell: Binding) -> None:
    if not _open(cell):
        return
    for labels, across in ((cell.column, True), (cell.row, False)):
        label = " ".join(labels)
        kinds = [kind for kind, words in (("sum", _TOTAL), ("mean", _AVERAGE)) if words.search(label)]
        if cell.status == "MISMATCH" and len(label.split()) > 2:
            continue
        sets = [parts for parts in _part_sets(grid, spot, label, across) if len(parts) > 1] if kinds else []
        for parts in sets:
            for kind in kinds:
                if _settle_total(cell, parts, kind):
                    return
        if sets and len(kinds) == len(label.split()) == 1 and cell.status == "UNTRACEABLE":
            _contradict_total(cell, sets[0], kinds[0], grid.columns[spot[1]] if across else [], grid, spot)


def _contradict_total(
    cell: Binding, parts: list[Binding], kind: str, rows: list[int], grid: Grid, spot: Spot
) -> None:
    printed = sum(part.number.value for part in parts) / (len(parts) if kind == "mean" else 1)
    slack = sum(part.number.step for part in parts) / (len(parts) if kind == "mean" else 1)
    if not slack < abs(printed - cell.number.value) < abs(printed) / 2 and (
        slack >= 1 > abs(printed - cell.number.value)
        or parts[0].number.step < 1
        or abs(printed - cell.number.value) >= abs(printed) / 2
    ):
        return
    reason = f"the {len(parts)} cells beside it have the {kind} {printed:.6g}"
    cell.leave(reason)
    if value := _total(parts, kind):
        # A mean may be weighted, unless the table's other means are plain.
        others = (
            (grid.cells[row, spot[1]] for row in rows)
            if rows
            else (grid.cells[spot[0], c] for c in grid.rows[spot[0]])
        )
        plain = kind == "sum" or any(
            other.basis == "arithmetic" and other.status == "MATCH" for other in others
        )
        cell.contradict(value, "arithmetic", reason, 1.0, weak=not plain or any(part.weak for part in parts))
    cell.fault = "total"


def _total(parts: list[Binding], kind: str) -> Value | None:
    if (first := parts[0].value) is None or any(part.value is None for part in parts):
        return None
    amount = sum(Operand.of(part).exact for part in parts) / (len(parts) if kind == "mean" else 1)
    derivation = f"{kind} of {len(parts)} cells of the table"
    return Value(amount, first.address, 0, first.evidence, Kind.POOLED, derivation, locator=first.locator)


def _settle_total(cell: Binding, parts: list[Binding], kind: str) -> bool:
    printed = sum(part.number.value for part in parts) / (len(parts) if kind == "mean" else 1)
    reading, value = replace(cell.reading, scales=(1.0,)), _total(parts, kind)
    as_printed = reading.scale_for(printed, loose=True) is not None
    if value and (
        reading.scale_for(value.amount) or (as_printed and not any(p.status != "MATCH" for p in parts))
    ):
        cell.match(value, "arithmetic", f"it is the {kind} of the cells beside it", 1.0)
    elif as_printed and cell.reading.digits > 2:
        cell.follows = next(part for part in parts if part.status != "MATCH")
        reason = f"it is the {kind} of the cells beside it, and not all of those hold"
        if value:
            cell.contradict(value, "arithmetic", reason, 1.0, weak=any(part.weak for part in parts))
        else:
            cell.leave(reason)
    else:
        return False
    return True


def _bind_shares(line: Line, columns: dict[int, Line]) -> None:
    """Percentages that are each count's share of its column."""
    for counts in columns.values():
        parts = {row: cell for row, cell in counts.items() if not _TOTAL.search(" ".join(cell.row))}
        if counts is line or len(parts) < 2 or any(cell.number.step < 1 for cell in parts.values()):
            continue
        if (total := _total(list(parts.values()), "sum")) is None:
            continue
        whole = Operand(total.amount, total.amount, total)
        shares = {
            line[row]: Sum("ratio", Operand.of(part), whole) for row, part in parts.items() if row in line
        }
        holding = [cell for cell, share in shares.items() if share.agrees(_reading(cell))]
        for cell in filter(_open, holding if len(holding) * 2 > len(line) else ()):
            settle(cell, shares[cell], _reading(cell))
