"""Columns of gains or speed-ups whose operands the table does not print."""

from collections import Counter
from dataclasses import replace

from claimtie.gates.provenance.arithmetic import OPERATIONS, Operand, Sum, settle, sums
from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.grid import Grid
from claimtie.gates.provenance.index import ValueIndex, ranked
from claimtie.gates.provenance.values import Kind
from claimtie.gates.provenance.wording import Wording

MOST_CELLS = 30
MOST_STARTS = 6
LEAST_DIGITS = 7  # hundreds of references are tried, so the column must agree in many digits


def bind_changes(column: list[Binding], grid: Grid, index: ValueIndex) -> None:
    """Find one stored reference, such as the baseline, against which the whole column is measured."""
    cells = [cell for cell in column if cell.firm and (cell.status != "MATCH" or cell.weak)][:MOST_CELLS]
    if len(cells) < 2:
        return
    found = {cell: _explanations(cell, grid, index) for cell in cells}
    digits: Counter[tuple[str, ...]] = Counter()
    for cell, explanations in found.items():
        digits.update(dict.fromkeys(explanations, cell.reading.digits))
    for cell, explanations in found.items():
        best = max(explanations, key=digits.__getitem__, default=None)
        if (
            best
            and digits[best] >= LEAST_DIGITS
            and sum(best in others for others in found.values()) * 2 > len(cells)
        ):
            settle(cell, explanations[best], replace(cell.reading, signed=False, scales=(1.0, 100.0)))


def _explanations(cell: Binding, grid: Grid, index: ValueIndex) -> dict[tuple[str, ...], Sum]:
    phrases = [(label, 1.0) for label in (*cell.row, *cell.column)]
    wording = Wording(index.lexicon, [*phrases, (grid.table.caption, 0.3)])
    named = (value for value in index.named(reversed(cell.row)) if value.kind <= Kind.SUMMARY)
    reading = replace(cell.reading, signed=False, scales=(1.0, 100.0))
    found: dict[tuple[str, ...], Sum] = {}
    for _, start in ranked(named, wording)[:MOST_STARTS]:
        for name, reference in index.siblings(start):
            for each in sums(Operand.stored(start), Operand.stored(reference), tuple(OPERATIONS)):
                if each.agrees(reading):
                    found[each.operation, name] = each
    return found
