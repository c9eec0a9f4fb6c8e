"""A results table with nothing behind it."""

import re
from collections.abc import Iterator

from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.cues import METRIC
from claimtie.gates.provenance.grid import Grid
from claimtie.gates.provenance.traced import Traced, chain
from claimtie.gates.provenance.words import tokens, word_set
from claimtie.schema.finding import Finding

LEAST_CELLS = 4
MOST_TRACED = 0.2  # about as many cells agree with something by chance
REST_PRESENT = 0.7  # the share of the other numbers that must trace before a gap counts against the table
LEAST_REST = 8
_RESULT_FILE = re.compile(r"""["'/]([\w-]{1,80}\.(?:jsonl?|[ct]sv|parquet|np[yz]|pkl))["']""")
_GENERIC = word_set("metric summary data last all main model method test eval")


def unbacked_table(traced: Traced) -> Iterator[Finding]:
    for grid in traced.grids:
        cells = [cell for cell in grid.cells.values() if cell.firm and cell.reading.digits > 1]
        tied = sum(cell.value is not None and not cell.weak for cell in cells)
        matched = sum(cell.status == "MATCH" for cell in cells)
        if (
            len(cells) < LEAST_CELLS
            or tied > MOST_TRACED * len(cells)
            or matched > 2 * MOST_TRACED * len(cells)
        ):
            continue
        if any(cell in traced.reported for cell in cells if cell.fault == "spliced"):
            continue
        own = set(grid.bindings)
        if claims := [claim for group in traced.take(own.__contains__) for claim in group]:
            yield _finding(traced, grid, cells, claims)


def _rest_is_present(traced: Traced, grid: Grid, cells: list[Binding]) -> bool:
    """The paper's other numbers trace; or there are few, and the files store this table's own metrics."""
    rest = [claim for claim in traced.claims if claim.firm and claim.root.table is not grid.table]
    in_tables = [claim for claim in rest if claim.table]
    if len(rest := in_tables if len(in_tables) >= LEAST_REST else rest) >= LEAST_REST:
        if sum(claim.status == "MATCH" and not claim.weak for claim in rest) >= REST_PRESENT * len(rest):
            return True
        if in_tables:
            return False
    results = set(traced.project.inventory.results)
    stored = {
        word for value in traced.project.evidence if value.file in results for word in tokens(value.locator)
    }
    labels = {label for cell in cells for label in (*cell.row, *cell.column) if METRIC.search(label)}
    return sum(set(tokens(label)) <= stored for label in labels) * 2 > len(labels) > 0


def _unshipped(traced: Traced, grid: Grid) -> str | None:
    """An absent result file that the code names, with the table's own words in its name."""
    project = traced.project
    shipped = {file.rpartition("/")[2] for file in project.inventory.readable()}
    labels = {label for cell in grid.cells.values() for label in cell.column}
    said = set(tokens(" ".join((grid.table.caption, *labels)))) - _GENERIC
    for file in project.inventory.code:
        with project.folder.reading(file):
            for name in _RESULT_FILE.findall(project.folder.text(file)):
                words = set(tokens(name.rpartition(".")[0])) - _GENERIC
                if name not in shipped and len(words & said) * 2 > len(words):
                    return str(name)
    return None


def _finding(traced: Traced, grid: Grid, cells: list[Binding], claims: list[Binding]) -> Finding:
    unshipped = _unshipped(traced, grid)
    present = not (traced.absent_files or unshipped) and _rest_is_present(traced, grid, cells)
    missing = sum(cell.status != "MATCH" for cell in cells)
    although = ", although the project's other results are there" if present else ""
    hint = f" The code names {unshipped}, which is not in the project." if unshipped else ""
    return Finding(
        rule="unbacked-table",
        check="C",
        severity="fail" if present and not traced.unread_results else "warn",
        message=f"No stored value backs {missing} of the {len(cells)} results in this table{although}."
        f"{hint}{traced.unread_note}",
        locations=chain(claims),
        claims=[claim.id for claim in claims],
        remedy="Ship the results behind the table, or remove it with the sentences that rest on it.",
    )
