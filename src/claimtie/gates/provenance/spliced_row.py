"""A row whose cells are each stored somewhere, but under different runs."""

from collections.abc import Iterator
from itertools import combinations

from claimtie.gates.provenance.binding import Binding, locate
from claimtie.gates.provenance.chance import agrees_with
from claimtie.gates.provenance.cues import BEST
from claimtie.gates.provenance.grid import Grid
from claimtie.gates.provenance.index import ValueIndex
from claimtie.gates.provenance.traced import Traced, chain
from claimtie.gates.provenance.values import Kind, Value, key_of
from claimtie.gates.provenance.wording import Wording
from claimtie.schema.finding import Finding

LEAST_DIGITS = 4  # fewer agree with some other run by chance
MOST_CELLS = 16


def mark_splices(grid: Grid, index: ValueIndex) -> None:
    """Among cells that no name or structure ties to their row, find those that no one run holds together."""
    for row, columns in grid.rows.items():
        cells = [grid.cells[row, column] for column in columns[:MOST_CELLS]]
        loose = [
            cell for cell in cells if cell.basis in {"value", "none"} and cell.reading.digits >= LEAST_DIGITS
        ]
        if len(loose) < 2 or BEST.search(" ".join(cells[0].row)):
            continue
        stored = {cell: _measures(cell, index) for cell in loose}
        for first, second in combinations(filter(stored.get, loose), 2):
            if _apart(first, second, stored, index):
                for cell in (first, second):
                    value = stored[cell][0]
                    cell.leave("it agrees with a stored value, but the rest of its row is not of that run")
                    cell.fault, cell.agreeing = "spliced", [value]


def _measures(cell: Binding, index: ValueIndex) -> list[Value]:
    """The agreeing stored values whose own name is the column's."""
    heading = " ".join(cell.column)
    wording = Wording(index.lexicon, [(heading, 1.0)])
    stored = (value for value in cell.agreeing if value.kind == Kind.STORED)
    return [value for value in stored if wording.covers(heading, value.address[-1:]) > 0.5]


def _apart(first: Binding, second: Binding, stored: dict[Binding, list[Value]], index: ValueIndex) -> bool:
    beside = [
        value
        for one in stored[first]
        for other in stored[second]
        if one.address[-1] != other.address[-1]
        for value in index.at(one.key - key_of(one.address[-1]) + key_of(other.address[-1]))
    ]
    same_data = first.column[:-1] == second.column[:-1]
    return same_data and bool(beside) and not any(agrees_with(second.reading, v, loose=True) for v in beside)


def spliced_row(traced: Traced) -> Iterator[Finding]:
    for group in traced.take(lambda claim: claim.fault == "spliced"):
        cells = [claim for claim in group if claim.fault == "spliced"]
        first, rows = cells[0], {cell.row for cell in cells}
        places = chain(group)
        places[1:1] = [
            locate(cell.agreeing[0], "the printed value is stored here")
            for cell in cells[:3]
            if cell.agreeing
        ]
        if first.status == "MISMATCH":
            sure = not first.weak
            detail = f"{first.number.text} is of another run, and that of the row has {first.expected_text}"
        else:
            # One such row may be a coincidence or a choice of the best for each metric. Several are neither.
            sure = len(rows) > 1 and not traced.unread_results
            detail = "each number is stored somewhere, but no run has them together"
        subject = (
            f'The row "{", ".join(first.row)}" is'
            if len(rows) == 1
            else f"{len(rows)} rows of this table are"
        )
        yield Finding(
            rule="spliced-row",
            check="C",
            severity="fail" if sure else "warn",
            message=f"{subject} assembled from different runs: {detail}.",
            locations=list(dict.fromkeys(places)),
            claims=[claim.id for claim in group],
            remedy="Take each row from one run, and run the configurations that have no results.",
            next_step="ask" if not sure else "correct" if first.value else "rerun",
        )
