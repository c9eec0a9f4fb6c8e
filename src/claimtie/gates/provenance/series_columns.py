"""A table by epoch or round, whose columns are stored series."""

import re

from claimtie.gates.provenance.alignment import Alignment
from claimtie.gates.provenance.chance import agrees_with
from claimtie.gates.provenance.grid import Spot
from claimtie.gates.provenance.index import merit
from claimtie.gates.provenance.naming import COLUMN
from claimtie.gates.provenance.values import Value, elements
from claimtie.gates.provenance.words import tokens

_COUNTER = re.compile(r"(?i)(?:epoch|round|iter\w*|step|cycle|generation|stage|layer|fold)s?\W+(\d{1,3})")
MOST_SERIES = 12
SAME_RUN = 0.4  # for each word shared with the series of the other columns


def bind_series(alignment: Alignment) -> None:
    """Take for each column the series that agrees in most places. Rows count from 1 or from 0."""
    grid = alignment.grid
    options = {}
    for column, rows in grid.columns.items():
        labels = {(row, column): grid.cells[row, column].row for row in rows}
        counts = {
            spot: int(match[1])
            for spot, row in labels.items()
            if len(row) == 1 and (match := _COUNTER.fullmatch(row[0]))
        }
        if len(counts) > 1 and (found := _readings(alignment, counts)):
            options[column] = found
    for column, found in options.items():
        leaders = [next(iter(other[0][2].values())) for at, other in options.items() if at != column]
        words = {token for leader in leaders for token in tokens(" ".join(leader.address[-3:-1]))}
        scored = [(hits, fit + SAME_RUN * len(words & _words(values)), values) for hits, fit, values in found]
        hits, fit, best = max(scored, key=lambda option: option[:2])
        rivals = [
            values for other, other_fit, values in scored if other == hits and other_fit > fit - SAME_RUN / 2
        ]
        _settle(alignment, best, rivals, hits)


def _words(values: dict[Spot, Value]) -> set[str]:
    return set(tokens(next(iter(values.values())).measure))


def _readings(alignment: Alignment, counts: dict[Spot, int]) -> list[tuple[int, float, dict[Spot, Value]]]:
    """Ways to read the column off a series, each with how many cells agree and how well it is named."""
    first = next(iter(counts))
    candidates = [value for spot in counts for value in alignment.cells[spot].agreeing]
    candidates += [value for _, value in alignment.naming.by_name(first)]
    series = dict.fromkeys(
        value.evidence for value in candidates if len(value.evidence.series) >= len(counts)
    )
    found = []
    for stored in list(series)[:MOST_SERIES]:
        listed = elements(stored)
        for start in (1, 0):
            if all(0 <= count - start < len(listed) for count in counts.values()):
                values = {spot: listed[count - start] for spot, count in counts.items()}
                hits = sum(
                    agrees_with(alignment.cells[spot].reading, v, loose=True) for spot, v in values.items()
                )
                if hits * 2 > len(counts) or alignment.naming.names(first, values[first], COLUMN):
                    found.append((hits, merit(values[first], alignment.naming.wordings[first]), values))
    return sorted(found, key=lambda option: option[:2], reverse=True)


def _settle(
    alignment: Alignment, best: dict[Spot, Value], rivals: list[dict[Spot, Value]], hits: int
) -> None:
    if (
        not hits
        or sum(alignment.cells[spot].status == "MATCH" and not alignment.cells[spot].weak for spot in best)
        > hits
    ):
        return
    for spot, value in best.items():
        cell = alignment.cells[spot]
        if agrees_with(cell.reading, value, loose=True):
            cell.match(value, "structure", "its column is a stored series, and its row the place in it")
        else:
            certain = len({f"{rival[spot].amount:.3g}" for rival in rivals}) == 1
            witnessed = hits > 1 or max(alignment.cells[other].reading.digits for other in best) > 3
            reason = "its column is a stored series, which has another value in this place"
            cell.contradict(value, "structure", reason, weak=not (certain and witnessed))
