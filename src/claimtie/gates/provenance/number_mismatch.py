"""Numbers that the stored results contradict. One cause is one finding: a table, or one stored value."""

from collections.abc import Iterator

from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.grid import Grid
from claimtie.gates.provenance.traced import Traced, chain, further
from claimtie.schema.finding import Finding

LEAST_FOR_WHOLE = 4  # fewer wrong cells can be slips
SHARE_FOR_WHOLE = 0.6


def number_mismatch(traced: Traced) -> Iterator[Finding]:
    grids = {grid.table: grid for grid in traced.grids}
    for group in traced.take(lambda claim: claim.status == "MISMATCH"):
        group.sort(key=lambda claim: (claim.status != "MISMATCH", claim.weak, claim.follows is not None))
        first = group[0]
        if first.table and not first.weak and _is_whole(grids[first.table], group):
            yield _whole_table(grids[first.table], group)
        else:
            yield _slip(group, traced)


def _is_whole(grid: Grid, group: list[Binding]) -> bool:
    cells = [cell for cell in grid.cells.values() if cell.firm]
    # Values under the wrong run's name were measured all the same.
    wrong = [cell for cell in cells if cell in group and cell.fault != "other-run"]
    return len(wrong) >= max(LEAST_FOR_WHOLE, SHARE_FOR_WHOLE * len(cells))


def _whole_table(grid: Grid, group: list[Binding]) -> Finding:
    first, wrong = group[0], sum(cell.status == "MISMATCH" for cell in grid.cells.values())
    return Finding(
        rule="table-contradicted",
        check="C",
        severity="fail",
        message=f"The stored results contradict {wrong} of the {len(grid.cells)} numbers in this table. "
        f"For {first.label} it prints {first.number.text}, and they give {first.expected_text}.",
        locations=chain(group),
        claims=[claim.id for claim in group],
        remedy="Run the experiment again and build the table from its files, or ship the run that it shows.",
        next_step="rerun",
    )


def _slip(group: list[Binding], traced: Traced) -> Finding:
    first = group[0]
    what = f" for {first.label}" if first.label else ""
    gives = "the likeliest stored value is" if first.weak else "the stored results give"
    places = chain(group)
    why = ""
    if first.fault == "other-run" and first.value:
        why = f": {first.reason}"
        places[2:2] = [traced.names[name].place for name in first.value.address if name in traced.names]
    return Finding(
        rule="wrong-run" if why else "number-mismatch",
        check="C",
        severity="warn" if first.weak else "fail",
        message=f"The paper prints {first.number.text}{what}, but {gives} "
        f"{first.expected_text}{why}.{further(group)}",
        locations=places,
        claims=[claim.id for claim in group],
        remedy="Check which value is meant."
        if first.weak
        else "Print the stored values; `claimtie heal` writes them.",
        next_step="ask" if first.weak else "correct",
    )
