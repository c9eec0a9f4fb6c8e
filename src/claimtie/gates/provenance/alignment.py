"""Aligns a table with the stored results as a whole.

Cells that agree with stored values show which run is which row and which key is which column. Three
corners of a rectangle then point to the fourth, which either agrees or is contradicted.
"""

from collections import Counter, defaultdict

from claimtie.gates.provenance.chance import agreeing, agrees_with
from claimtie.gates.provenance.grid import Grid, Spot
from claimtie.gates.provenance.index import ValueIndex, merit, ranked
from claimtie.gates.provenance.naming import COLUMN, ROW, Naming
from claimtie.gates.provenance.values import LOG_COST, Kind, Value

Step = tuple[int, Value, Value]
"""A row, and two of its candidates."""

CANDIDATES = 8  # for a cell; the right value is all but always among its best named
CROWDED = 64  # past this many agreeing values, the right one may be missing from the sample
NEIGHBOURS = 6  # rows and columns that vote on a cell, so that the work grows with the cells alone
LINKED_COLUMNS = 3
FILE_WEIGHT = 0.5
SUPPORT_WEIGHT = 1.5
POOR_WITNESS = 0.3


class Alignment:
    def __init__(self, grid: Grid, index: ValueIndex) -> None:
        self.grid, self.cells, self.index = grid, grid.cells, index
        self.naming = Naming(grid, index)
        self.chosen: dict[Spot, Value] = {}
        """For each cell, the likeliest of the values that agree with it."""
        self.held: set[Spot] = set()
        """Cells whose value is one step from a neighbour's, by a step that other rows take too."""
        self._choose(self._candidates())
        self.uses = Counter(value.identity for value in self.chosen.values())
        self._trusted = self.held | set(filter(self._stands_alone, self.chosen))
        for spot in [*self.cells, *self.cells]:
            self._adopt(spot)
        self.uses = Counter(value.identity for value in self.chosen.values())
        self.votes = {spot: self._votes(spot) for spot in self.cells}
        """The values that rectangles through a cell point to, the most pointed to first."""
        self.aligned = set(filter(self._closes_rectangles, self.chosen))
        self.anchored = self.aligned | set(filter(self._shares_record, self.chosen))

    def _candidates(self) -> dict[Spot, list[tuple[float, Value]]]:
        found = {}
        for spot, cell in self.cells.items():
            values = agreeing(cell.reading, self.index)
            if len(values) > CROWDED:
                values += [
                    value for _, value in self.naming.by_name(spot) if agrees_with(cell.reading, value)
                ]
            found[spot] = ranked(dict.fromkeys(values), self.naming.wordings[spot])
            cell.agreeing = [value for _, value in found[spot][: CANDIDATES * 2]]
            if cell.reading.digits > 2 and any(value.cost < LOG_COST for value in cell.agreeing[:CANDIDATES]):
                found[spot] = [pair for pair in found[spot] if not pair[1].is_logged]
        # Results are often saved twice. Leaning to the file that holds most of the table keeps to one copy.
        share = Counter(file for values in found.values() for file in {v.evidence.file for _, v in values})
        for spot, scored in found.items():
            leaning = [(score + FILE_WEIGHT * share[v.evidence.file] / len(found), v) for score, v in scored]
            found[spot] = sorted(leaning, key=lambda pair: -pair[0])[:CANDIDATES]
        return found

    def _steps(
        self, candidates: dict[Spot, list[tuple[float, Value]]]
    ) -> dict[tuple[int, int, int], list[Step]]:
        """Pairs of candidates in one row, by their columns and the difference of their keys."""
        steps: dict[tuple[int, int, int], list[Step]] = defaultdict(list)
        for row, columns in self.grid.rows.items():
            for place, left in enumerate(columns, 1):
                for right in columns[place : place + LINKED_COLUMNS]:
                    for _, first in candidates[row, left]:
                        for _, second in candidates[row, right]:
                            steps[left, right, second.key - first.key].append((row, first, second))
        return steps

    def _choose(self, candidates: dict[Spot, list[tuple[float, Value]]]) -> None:
        support: dict[tuple[Spot, Value], dict[int, int]] = defaultdict(dict)
        for (left, right, step), pairs in self._steps(candidates).items():
            others = _independent(pairs) - 1 if step and len(pairs) > 1 else 0
            for row, first, second in pairs if others else ():
                for column, value, partner in ((left, first, right), (right, second, left)):
                    by_partner = support[(row, column), value]
                    by_partner[partner] = max(by_partner.get(partner, 0), others)
        for spot, values in candidates.items():
            if votes := {value: sum(support[spot, value].values()) for _, value in values}:
                most = max(votes.values()) or 1
                self.chosen[spot] = max(values, key=lambda p: p[0] + SUPPORT_WEIGHT * votes[p[1]] / most)[1]
                if votes[self.chosen[spot]]:
                    self.held.add(spot)

    def _stands_alone(self, spot: Spot) -> bool:
        return self.naming.names_both(spot, self.chosen[spot]) or self._shares_record(spot)

    def _shares_record(self, spot: Spot) -> bool:
        """Its column names it, and another cell of its row is another measure of the same run."""
        own = self.chosen[spot]
        if own.kind > Kind.SUMMARY or self.uses[own.identity] > 1 or self.weight(spot) < 1:
            return False
        beside = (self.chosen.get(other) for other in self.grid.beside(spot))
        return (
            self.naming.names(spot, own, COLUMN)
            and not self.naming.is_foreign(spot, own, ROW)
            and any(other and other.record == own.record and other.measure != own.measure for other in beside)
        )

    def weight(self, spot: Spot) -> float:
        """A 0, a 1 or a single digit agrees with too much to be much of a witness."""
        cell = self.cells[spot]
        return POOR_WITNESS if cell.reading.digits < 2 or cell.number.value in {1, 100} else 1.0

    def _witnesses(self, spot: Spot) -> list[Spot]:
        beside = [other for other in self.grid.beside(spot) if other in self.chosen]
        trusted = [other for other in beside if other in self._trusted]
        return trusted or [
            other
            for other in beside
            if self.cells[other].reading.digits > 2
            and not self.naming.is_foreign(other, self.chosen[other], COLUMN)
        ]

    def _votes(self, spot: Spot) -> list[tuple[Value, float]]:
        above = [other for other in self.grid.above(spot) if other in self._trusted][:NEIGHBOURS]
        keys: dict[int, float] = defaultdict(float)
        for witness in self._witnesses(spot)[:NEIGHBOURS] if above else ():
            beside = self.chosen[witness]
            trust = self.weight(witness) * (2 if self.naming.names(witness, beside, ROW) else 1)
            for other in above:
                opposite = self.chosen.get((other[ROW], witness[COLUMN]))
                if opposite and opposite.key not in (beside.key, self.chosen[other].key):
                    keys[beside.key + self.chosen[other].key - opposite.key] += trust
        votes = [(value, count) for key, count in keys.items() for value in self.index.at(key)]
        # Keys are blind to the order of words, so `median_rank` and `rank_median` get the same votes.
        usual, wording = {self.chosen[other].measure for other in above}, self.naming.wordings[spot]
        return sorted(votes, key=lambda p: (-p[1], p[0].measure not in usual, -merit(p[0], wording)))

    def _adopt(self, spot: Spot) -> None:
        """Take the value that rectangles point to, which a cell such as 0.0 could not find by its amount."""
        votes = self._votes(spot)
        for value, count in votes:
            if count * 2 >= votes[0][1] and agrees_with(self.cells[spot].reading, value, loose=True):
                self.chosen[spot] = value
                self.held.add(spot)
                self._trusted.add(spot)
                return

    def _closes_rectangles(self, spot: Spot) -> bool:
        own, votes = self.chosen[spot], self.votes[spot]
        pointed = any(value is own and count * 2 >= votes[0][1] for value, count in votes)
        return pointed and (
            self.cells[spot].reading.digits > 2 or not self.naming.is_foreign(spot, own, COLUMN)
        )

    def tied(self, spots: list[Spot]) -> list[Value]:
        return [self.chosen[spot] for spot in spots if spot in self.anchored]


def _independent(pairs: list[Step]) -> int:
    """Rows that print the same values are one witness."""
    rows, lefts, rights = zip(*pairs, strict=True)
    return min(len(set(rows)), len({value.key for value in lefts}), len({value.key for value in rights}))
