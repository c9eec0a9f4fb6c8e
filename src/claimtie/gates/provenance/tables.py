"""Aligns a table with the stored results as a whole.

Cells that agree with stored values show which run is which row and which key is which column. Three
corners of a rectangle then point to the fourth, which either agrees or is contradicted.
"""

from collections import Counter, defaultdict

from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.chance import agreeing, agrees_with, chance_in
from claimtie.gates.provenance.grid import Grid, Spot
from claimtie.gates.provenance.index import ValueIndex, merit, ranked
from claimtie.gates.provenance.values import Kind, Value
from claimtie.gates.provenance.wording import Wording

CANDIDATES = 8  # for a cell; the right value is all but always among its best named
NEIGHBOURS = 6  # rows and columns that vote on a cell, so that the work grows with the cells alone
CAPTION_WEIGHT = 0.3
HEADING_WEIGHT = 0.15
NAMED = 0.5  # the share of a label's words that a value must have
CLEARLY_BETTER = 0.9  # about one word of a label
MOST_CHANCE = 0.1


class Alignment:
    def __init__(self, grid: Grid, index: ValueIndex) -> None:
        self.grid, self.index = grid, index
        self.wordings = {spot: self._wording(cell) for spot, cell in grid.cells.items()}
        self.candidates = self._candidates()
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
                values += [value for value in self._by_name(cell) if agrees_with(cell.reading, value)]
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

    def _by_name(self, cell: Binding) -> list[Value]:
        return self.index.named([*reversed(cell.row), *reversed(cell.column)])

    def align(self) -> None:
        self._choose()
        for _ in range(2):
            for spot in self.grid.cells:
                self._adopt(spot)
        uses = Counter(value.key for value in self.chosen.values())
        for spot in self.grid.cells:
            self._judge(spot, uses)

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
            if len(pairs) > 1 and (
                others := min(len({p[0] for p in pairs}), len({p[1].key for p in pairs})) - 1
            ):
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
        return spot in self.chosen and (spot in self.held or self.names(spot, self.chosen[spot]) > 0)

    def _votes(self, spot: Spot) -> list[tuple[Value, int]]:
        """The values that rectangles through this cell point to, by falling number of rectangles."""
        row, column = spot
        rows = (
            [r for r in self.grid.columns[column] if r != row][:]
            if len(self.grid.rows) < 40
            else range(row - 20, row + 20)
        )
        rows = sorted(
            (r for r in rows if r != row and self._trusted((r, column))), key=lambda r: abs(r - row)
        )
        columns = [c for c in self.grid.rows[row] if c != column and self._trusted((row, c))]
        keys: Counter[int] = Counter()
        for other_column in sorted(columns, key=lambda c: abs(c - column))[:NEIGHBOURS]:
            beside = self.chosen[row, other_column].key
            for other_row in rows[:NEIGHBOURS]:
                if opposite := self.chosen.get((other_row, other_column)):
                    above = self.chosen[other_row, column].key
                    if opposite.key not in (beside, above):
                        keys[beside + above - opposite.key] += 1
        votes = [(value, count) for key, count in keys.items() for value in self.index.at(key)]
        return sorted(votes, key=lambda pair: (-pair[1], -merit(pair[0], self.wordings[spot])))

    def _adopt(self, spot: Spot) -> None:
        votes = self._votes(spot)
        for value, count in votes:
            if count * 2 >= votes[0][1] and agrees_with(self.grid.cells[spot].reading, value, loose=True):
                self.chosen[spot] = value
                self.held.add(spot)
                return

    def names(self, spot: Spot, value: Value) -> int:
        """How many of the cell's row and column the value's words name: 0, 1 or 2."""
        cell, wording = self.grid.cells[spot], self.wordings[spot]
        return sum(
            any(wording.covers(label, value.address) >= NAMED for label in labels[-2:])
            for labels in (cell.row, cell.column)
        )

    def _judge(self, spot: Spot, uses: Counter[int]) -> None:
        cell, wording, own = self.grid.cells[spot], self.wordings[spot], self.chosen.get(spot)
        votes = self._votes(spot)
        if own and any(value is own and count * 2 >= votes[0][1] for value, count in votes):
            cell.match(own, "structure", "its row and column line up with the stored results")
            return
        if not votes:
            self._judge_by_words(spot)
            return
        pointed, count = votes[0]
        if own:
            best = cell.agreeing[0] if cell.agreeing else own
            lead = wording.fit(best.address) - wording.fit(pointed.address)
            alone = uses[own.key] == 1 and (self.names(spot, best) == 2 or spot in self.held)
            if lead > 0.25 or (lead > -0.25 and alone):
                cell.match(best, "words", "its row and column name the stored value")
                return
        sure = count > 1 or self.names(spot, pointed) == 2
        reason = "the cells around it line up with the stored results, and this one does not"
        cell.contradict(pointed, "structure", reason, self._scale(spot, pointed), weak=not sure)
        if own and own.address[-1] == pointed.address[-1] and spot in self.held:
            cell.fault = "spliced"

    def _scale(self, spot: Spot, value: Value) -> float | None:
        """That of the column's other cells, which shows whether the paper prints percentages."""
        cells = self.grid.cells
        scales = Counter(
            cells[row, spot[1]].reading.scale_for(other.amount, loose=True)
            for row in self.grid.columns[spot[1]][:20]
            if (other := self.chosen.get((row, spot[1])))
            and other.address[-1] == value.address[-1]
            and row != spot[0]
        )
        return scales.most_common(1)[0][0] if scales else None

    def _judge_by_words(self, spot: Spot) -> None:
        cell, wording, own = self.grid.cells[spot], self.wordings[spot], self.chosen.get(spot)
        named = [pair for pair in ranked(self._by_name(cell), wording) if self._fully_names(spot, pair[1])]
        for score, value in named:
            if score > named[0][0] - CLEARLY_BETTER and agrees_with(cell.reading, value, loose=True):
                cell.match(value, "words", "its row and column name the stored value")
                return
        if own and (spot in self.held or self.names(spot, own) == 2) and not self._outnamed(spot, own, named):
            cell.match(own, "words", "its row and column name the stored value")
        elif named and not (own and cell.reading.digits > 3 and not self._outnamed(spot, own, named)):
            best = named[0][1]
            rivals = {round(v.amount, 9) for score, v in named if score > named[0][0] - 0.12}
            sure = len(rivals) == 1 and best.kind <= Kind.SUMMARY
            cell.contradict(best, "words", "the value that its row and column name differs", weak=not sure)
        elif own:
            self._judge_by_value(spot, own)

    def _outnamed(self, spot: Spot, own: Value, named: list[tuple[float, Value]]) -> bool:
        return bool(named) and named[0][0] - merit(own, self.wordings[spot]) >= CLEARLY_BETTER

    def _fully_names(self, spot: Spot, value: Value) -> bool:
        cell, wording = self.grid.cells[spot], self.wordings[spot]
        return (
            value.kind != Kind.ELEMENT
            and spot[1] % 8 == 0
            and bool(cell.row and cell.column)
            and all(
                wording.covers(label, value.address) > NAMED
                for label in (*cell.row, *cell.column)
                if wording.bits(label)
            )
            and self.names(spot, value) == 2
        )

    def _judge_by_value(self, spot: Spot, own: Value) -> None:
        cell, wording = self.grid.cells[spot], self.wordings[spot]
        least = merit(own, wording) - 0.3
        cell.chance = chance_in(cell.reading, self.index, lambda value: merit(value, wording) >= least)
        if cell.chance <= MOST_CHANCE:
            cell.match(own, "value", "a stored value agrees, though its name says little of this cell")
        else:
            cell.leave("a stored value agrees, but so would most numbers near it")
