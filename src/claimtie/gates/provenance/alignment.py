"""Aligns a table with the stored results as a whole.

Cells that agree with stored values show which run is which row and which key is which column. Three
corners of a rectangle then point to the fourth, which either agrees or is contradicted.
"""

from bisect import bisect_left
from collections import Counter, defaultdict

from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.chance import agreeing, agrees_with
from claimtie.gates.provenance.grid import Grid, Spot
from claimtie.gates.provenance.index import ValueIndex, merit, ranked
from claimtie.gates.provenance.values import Value
from claimtie.gates.provenance.wording import Wording

CANDIDATES = 8  # for a cell; the right value is all but always among its best named
NEIGHBOURS = 6  # rows and columns that vote on a cell, so that the work grows with the cells alone
CAPTION_WEIGHT = 0.3
HEADING_WEIGHT = 0.15
NAMED = 0.5  # the share of a label's words that a value must have


class Alignment:
    def __init__(self, grid: Grid, index: ValueIndex) -> None:
        self.grid, self.index = grid, index
        self.wordings = {spot: self._wording(cell) for spot, cell in grid.cells.items()}
        self.candidates = self._candidates()
        labels = [
            {spot[0]: " ".join(cell.row) for spot, cell in grid.cells.items()},
            {spot[1]: " ".join(cell.column) for spot, cell in grid.cells.items()},
        ]
        self._labels = Wording(index.lexicon, ((text, 1.0) for axis in labels for text in axis.values()))
        self._lines = [{line: self._labels.bits(text) for line, text in axis.items()} for axis in labels]
        self._order = [sorted(axis) for axis in labels]
        self._foreign: dict[tuple[int, int, int], bool] = {}
        self.chosen: dict[Spot, Value] = {}
        self.held: set[Spot] = set()
        """Cells whose value closes a rectangle with three others."""

    def _wording(self, cell: Binding) -> Wording:
        table = self.grid.table
        phrases = [(label, 1.0) for label in (*cell.row, *cell.column)]
        phrases += [(table.caption, CAPTION_WEIGHT), (" ".join(table.section[-1:]), HEADING_WEIGHT)]
        return Wording(self.index.lexicon, phrases)

    def _candidates(self) -> dict[Spot, list[tuple[float, Value]]]:
        found = {}
        for spot, cell in self.grid.cells.items():
            values = agreeing(cell.reading, self.index)
            if len(values) > CANDIDATES * 8:
                values += [value for value in self.by_name(cell) if agrees_with(cell.reading, value)]
            found[spot] = ranked(dict.fromkeys(values), self.wordings[spot])
            cell.agreeing = [value for _, value in found[spot][: CANDIDATES * 2]]
        # Results are often saved twice. Leaning to the file that holds most of the table keeps to one copy.
        share = Counter(file for values in found.values() for file in {v.evidence.file for _, v in values})
        leaning = {
            spot: [(score + 0.5 * share[v.evidence.file] / len(found), v) for score, v in values]
            for spot, values in found.items()
        }
        return {
            spot: sorted(values, key=lambda pair: -pair[0])[:CANDIDATES] for spot, values in leaning.items()
        }

    def by_name(self, cell: Binding) -> list[Value]:
        return self.index.named([*reversed(cell.row), *reversed(cell.column)])

    def align(self) -> None:
        self._choose()
        for _ in range(2):
            for spot in self.grid.cells:
                self._adopt(spot)

    def _choose(self) -> None:
        """Prefer the candidates whose step from column to column is the same in other rows."""
        steps: dict[tuple[int, int, int], list[tuple[int, Value, Value]]] = defaultdict(list)
        for row, columns in self.grid.rows.items():
            for place, left in enumerate(columns):
                for right in columns[place + 1 : place + 4]:
                    for _, first in self.candidates[row, left]:
                        for _, second in self.candidates[row, right]:
                            if first.key != second.key:
                                steps[left, right, second.key - first.key].append((row, first, second))
        support: dict[tuple[Spot, Value], dict[int, int]] = defaultdict(dict)
        for (left, right, _), pairs in steps.items():
            if len(pairs) > 1 and (others := _independent(pairs) - 1):
                for row, first, second in pairs:
                    for column, value, partner in ((left, first, right), (right, second, left)):
                        votes = support[(row, column), value]
                        votes[partner] = max(votes.get(partner, 0), others)
        for spot, values in self.candidates.items():
            if values:
                votes = {value: sum(support.get((spot, value), {}).values()) for _, value in values}
                most = max(votes.values()) or 1
                self.chosen[spot] = best = max(values, key=lambda p: p[0] + 1.5 * votes[p[1]] / most)[1]
                if votes[best]:
                    self.held.add(spot)

    def _trusted(self, spot: Spot) -> bool:
        return spot in self.held or (spot in self.chosen and self.names(spot, self.chosen[spot]) == 2)

    def votes(self, spot: Spot) -> list[tuple[Value, float]]:
        """The values that rectangles through this cell point to, by falling number of rectangles."""
        row, column = spot
        rows = [r for r in nearest(self.grid.columns[column], row) if self._trusted((r, column))]
        columns = [c for c in nearest(self.grid.rows[row], column) if (row, c) in self.chosen]
        columns = [c for c in columns if not self.is_foreign((row, c), self.chosen[row, c], 1) or (row, c) in self.held]
        columns = [c for c in columns if self._trusted((row, c))] or [
            c for c in columns if self.grid.cells[row, c].reading.digits > 2
        ]
        keys: dict[int, float] = defaultdict(float)
        for other_column in columns[:NEIGHBOURS]:
            witness = self.chosen[row, other_column]
            beside = witness.key
            trust = weight(self.grid.cells[row, other_column])
            trust *= 2 if self.names_line((row, other_column), witness, 0) else 1
            for other_row in rows[:NEIGHBOURS]:
                if opposite := self.chosen.get((other_row, other_column)):
                    above = self.chosen[other_row, column].key
                    if opposite.key not in (beside, above):
                        keys[beside + above - opposite.key] += trust
        votes = [(value, count) for key, count in keys.items() for value in self.index.at(key)]
        return sorted(votes, key=lambda pair: (-pair[1], -merit(pair[0], self.wordings[spot])))

    def _adopt(self, spot: Spot) -> None:
        votes = self.votes(spot)
        for value, count in votes:
            if count * 2 >= votes[0][1] and agrees_with(self.grid.cells[spot].reading, value, loose=True):
                self.chosen[spot] = value
                self.held.add(spot)
                return

    def names(self, spot: Spot, value: Value) -> int:
        """How many of the cell's row and column the value's words name: 0, 1 or 2."""
        return sum(self.names_line(spot, value, axis) for axis in (0, 1))

    def names_line(self, spot: Spot, value: Value, axis: int) -> bool:
        cell = self.grid.cells[spot]
        labels = (cell.row, cell.column)[axis]
        covered = any(self.wordings[spot].covers(label, value.address) >= NAMED for label in labels)
        return covered and not self.is_foreign(spot, value, axis)

    def is_foreign(self, spot: Spot, value: Value, axis: int) -> bool:
        """Whether its words name another row (axis 0) or column (axis 1) better than the cell's own."""
        mask, lines = self._labels.mask(value.address), self._lines[axis]
        question = axis, spot[axis], mask
        if question not in self._foreign:
            own = lines[spot[axis]]
            others = (lines[line] for line in nearest(self._order[axis], spot[axis]))
            least = _overlap(own, mask)
            self._foreign[question] = any(bits & mask & ~own and _overlap(bits, mask) > least for bits in others)
        return self._foreign[question]


def _overlap(label: int, mask: int) -> float:
    return (label & mask).bit_count() - 0.5 * (label & ~mask).bit_count()


def weight(cell: Binding) -> float:
    """A 0, a 1 or a single digit agrees with too much to be much of a witness."""
    return 0.3 if cell.reading.digits < 2 or cell.number.value in {1, 100} else 1.0


def nearest(places: list[int], here: int) -> list[int]:
    at = bisect_left(places, here)
    around = places[max(0, at - 3 * NEIGHBOURS) : at + 3 * NEIGHBOURS]
    return sorted((place for place in around if place != here), key=lambda place: abs(place - here))


def _independent(pairs: list[tuple[int, Value, Value]]) -> int:
    """Rows that print the same values are one witness."""
    rows, lefts, rights = zip(*pairs, strict=True)
    return min(len(set(rows)), len({value.key for value in lefts}), len({value.key for value in rights}))
