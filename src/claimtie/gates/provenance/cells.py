"""Gives each cell of an aligned table its status."""

import re
from collections import Counter

from claimtie.gates.provenance import cues
from claimtie.gates.provenance.alignment import Alignment, nearest, weight
from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.chance import agrees_with, chance_in
from claimtie.gates.provenance.grid import SLOTS, Grid, Spot
from claimtie.gates.provenance.index import ValueIndex, merit, ranked
from claimtie.gates.provenance.values import LOG_COST, Kind, Value
from claimtie.gates.provenance.words import QUALIFIERS, spellings

BY_STRUCTURE = "its row and column line up with the stored results"
BY_WORDS = "its row and column name the stored value"
TIE = 0.25  # less than a word of the caption
MOST_CHANCE = 0.1
MOST_APART = 10  # a value ten times larger or smaller is more likely another quantity than a wrong one
_RUN = re.compile(r"(?i)\brun[_ -]?(\d+)")


def bind_cells(grid: Grid, index: ValueIndex) -> None:
    alignment = Alignment(grid, index)
    alignment.align()
    _Judge(alignment).run()


class _Judge:
    def __init__(self, alignment: Alignment) -> None:
        self.alignment = alignment
        self.grid, self.index, self.cells = alignment.grid, alignment.index, alignment.grid.cells
        self.chosen, self.wordings = alignment.chosen, alignment.wordings
        self.votes = {spot: alignment.votes(spot) for spot in self.cells}
        self.uses = Counter(map(_identity, self.chosen.values()))
        self.aligned = {
            spot
            for spot, votes in self.votes.items()
            if any(value is self.chosen.get(spot) and count * 2 >= votes[0][1] for value, count in votes)
            and (self.cells[spot].reading.digits > 2 or not alignment.is_foreign(spot, self.chosen[spot], 1))
        }
        self.in_row = Counter(row for row, _ in self.aligned)
        self.witnessed = {spot[0] for spot in self.aligned if weight(self.cells[spot]) == 1}
        self.taken = {self.chosen[spot].key for spot in self.aligned}
        self.in_column = Counter(column for _, column in self.aligned)

    def run(self) -> None:
        for spot, cell in self.cells.items():
            if spot in self.aligned and self._row_holds(spot, self.chosen[spot], itself=1):
                cell.match(self.chosen[spot], "structure", BY_STRUCTURE)
            elif not self._judge_by_structure(spot):
                self._judge_by_words(spot)

    def _row_holds(self, spot: Spot, value: Value, itself: int = 0) -> bool:
        """Among crowded results, two cells of any row line up with some run by chance."""
        row = spot[0]
        agreeing = self.in_row[row] - (spot in self.aligned) + itself
        comparable = sum(self.in_column[column] > 0 for column in self.grid.rows[row]) - 1 + itself
        wording, labels = self.wordings[spot], self.cells[spot].row
        named = any(wording.covers(label, value.address) >= 0.5 for label in labels) and not self.alignment.is_foreign(spot, value, 0)
        nameable = any(map(wording.bits, labels[-1:]))
        return named or agreeing * 2 > comparable or (not nameable and agreeing * 2 >= comparable) or comparable < 2

    def _labels_had(self, spot: Spot, value: Value) -> int:
        cell, wording = self.cells[spot], self.wordings[spot]
        return (wording.bits(" ".join((*cell.row, *cell.column))) & wording.mask(value.address)).bit_count()

    def _labels_known(self, spot: Spot) -> int:
        cell = self.cells[spot]
        return self.wordings[spot].bits(" ".join((*cell.row, *cell.column))).bit_count()

    def _judge_by_structure(self, spot: Spot) -> bool:
        if not (votes := self.votes[spot]):
            return False
        cell, wording, (pointed, count) = self.cells[spot], self.wordings[spot], votes[0]
        others = len(self.grid.columns[spot[1]]) - 1
        if self.in_column[spot[1]] * 2 < others or not self._row_holds(spot, pointed):
            return False
        if pointed.key in self.taken or not self._in_line(spot, pointed) or self.alignment.is_foreign(spot, pointed, 1):
            return False
        for own in cell.agreeing[:4]:
            labels = self._labels_had(spot, own) - self._labels_had(spot, pointed)
            if any(self.alignment.is_foreign(spot, own, axis) for axis in (0, 1)):
                continue
            free = self.uses[_identity(own)] <= (spot in self.chosen and _identity(own) == _identity(self.chosen[spot]))
            named = self.alignment.names(spot, own) == 2 or spot in self.alignment.held
            runs = [_RUN.findall("/".join(value.address)) for value in (own, pointed)]
            other_run = all(runs) and runs[0] != runs[1]
            if own.cost < pointed.cost + LOG_COST and named and (labels > 0 or (labels == 0 and free and not other_run and merit(own, wording) > merit(pointed, wording) - TIE * (2 if cell.reading.digits > 3 else 0.5))):
                cell.match(own, "words", BY_WORDS)
                return True
        scale = self._scale(spot, pointed)
        rivals = {round(value.amount, 9) for value, votes_for in votes if votes_for == count}
        sure = (count > 1 or self.alignment.names(spot, pointed) == 2) and len(rivals) == 1
        sure = sure and not self._is_lone_series(spot, pointed) and (spot[0] in self.witnessed or self.alignment.names(spot, pointed) == 2)
        if not _comparable(cell, pointed, scale) or not self.in_column[spot[1]]:
            cell.leave("the cells around it line up with the stored results, but it is another quantity")
            return not cell.agreeing or sure
        if not sure and cell.agreeing and spot[0] not in self.witnessed:
            cell.leave("it agrees with a stored value, but not with one of the same run as the rest of its row")
            return True
        reason = "the cells around it line up with the stored results, and this one does not"
        cell.contradict(pointed, "structure", reason, scale, weak=not sure)
        if spot in self.alignment.held and self.chosen[spot].address[-1] == pointed.address[-1]:
            cell.fault = "spliced"
        return True

    def _is_lone_series(self, spot: Spot, value: Value) -> bool:
        """Its neighbours are single values, so they do not tell whether its last value or its mean is meant."""
        others = (self.chosen.get((row, spot[1])) for row in nearest(self.grid.columns[spot[1]], spot[0]))
        return len(value.evidence.series) > 1 and not any(len(other.evidence.series) > 1 for other in others if other)

    def _in_line(self, spot: Spot, value: Value) -> bool:
        """It is the measure of its column, or of its row where the columns are runs, or its name has both."""
        row, column = spot
        leaves = [
            {self.chosen[near].address[-1] for near in line if near in self.aligned}
            for line in (
                [(r, column) for r in nearest(self.grid.columns[column], row)],
                [(row, c) for c in nearest(self.grid.rows[row], column)],
            )
        ]
        leaf = value.address[-1]
        return leaf in leaves[0] or (len(leaves[0]) > 1 and leaf in leaves[1]) or leaf[:1] == "[" or (len(leaves[0]) != 1 or self.in_column[column] < 2) and bool(self.wordings[spot].mask([leaf]))

    def _scale(self, spot: Spot, value: Value) -> float:
        """That of the same measure in the column's other cells, which shows whether percentages are printed."""
        row, column = spot
        scales = Counter(
            self.cells[near, column].reading.scale_for(other.amount, loose=True)
            for near in nearest(self.grid.columns[column], row)
            if (other := self.chosen.get((near, column))) and other.amount and other.address[-1] == value.address[-1]
        )
        usual = scales.most_common(1)[0][0] if scales else None
        return usual or self.cells[spot].reading.nearest_scale(value.amount)

    def _judge_by_words(self, spot: Spot) -> None:
        cell, wording = self.cells[spot], self.wordings[spot]
        by_name = ranked(self.alignment.by_name(cell), wording)
        named = [(score, value) for score, value in by_name[:40] if self._fully_names(spot, value)]
        most = max((self._labels_had(spot, value) for _, value in named), default=0)
        cut = [value for _, value in named if agrees_with(cell.reading, value, loose=True)]
        for own in (*cell.agreeing[:4], *cut):
            plain = own.kind <= Kind.SUMMARY or cell.reading.digits > 2 or not named
            plain &= not named or merit(own, wording) > named[0][0] - 2 * TIE or cell.reading.digits > 2
            taken = self.uses[_identity(own)] > 1 and not self._is_reference(spot, own) and weight(cell) == 1 and len(self.grid.cells) > 1
            if not (taken and self._labels_had(spot, own) < self._labels_known(spot)) and self.alignment.names(spot, own) == 2 and self._labels_had(spot, own) >= most and plain:
                if cell.reading.digits > 3 or self._chance(spot, own) < 0.5:
                    cell.match(own, "words", BY_WORDS)
                    return
        exact = [(score, value) for score, value in named if self._is_only_measure(spot, value)]
        own_value = self.chosen.get(spot)
        rare = own_value is not None and cell.reading.digits > 3 and self.uses[_identity(own_value)] == 1
        if exact and not rare and _comparable(cell, best := exact[0][1], cell.reading.nearest_scale(best.amount)):
            rivals = {f"{value.amount:.3g}" for score, value in named if score > exact[0][0] - TIE}
            sure = len(rivals) == 1 and best.kind <= Kind.SUMMARY and best.cost < LOG_COST
            cell.contradict(best, "words", "the value that its row and column name differs", weak=not sure)
        elif own_value:
            self._judge_by_value(spot, own_value)

    def _fully_names(self, spot: Spot, value: Value) -> bool:
        cell, wording = self.cells[spot], self.wordings[spot]
        labels = [*cell.row[-1:], *cell.column[-1:], *filter(wording.bits, (*cell.row[:-1], *cell.column[:-1]))]
        labels = [label.partition(" (")[0] if not wording.bits(label.partition(" (")[2]) else label for label in labels]
        return (
            value.kind != Kind.ELEMENT
            and bool(cell.row and cell.column)
            and all(wording.covers(label, value.address) > 0.6 for label in labels)
        )

    def _is_only_measure(self, spot: Spot, value: Value) -> bool:
        """The value's own name says nothing that the table does not, and the cell is not a change in it."""
        cell, wording = self.cells[spot], self.wordings[spot]
        leaf = " ".join(value.address[-2:] if value.address[-1] in {"mean", "max", "min"} else value.address[-1:])
        words = spellings(self.index.lexicon.title(leaf))
        said = all(token in QUALIFIERS or not ways.isdisjoint(wording.words) for token, ways in words)
        changes = cell.number.text[0] == "+" or cues.DELTAS.search(self.grid.table.caption[:80])
        said &= bool(wording.mask(value.address[-2:] if value.members or value.evidence.summary else value.address[-1:]) & wording.bits(cell.label))
        return said and not changes and spot[1] % SLOTS == 0 and len(leaf) < 60

    def _chance(self, spot: Spot, own: Value) -> float:
        wording = self.wordings[spot]
        least = merit(own, wording) - TIE
        return chance_in(self.cells[spot].reading, self.index, lambda value: merit(value, wording) >= least)

    def _judge_by_value(self, spot: Spot, own: Value) -> None:
        cell = self.cells[spot]
        half_named = self.alignment.names(spot, own) > 0 or spot in self.aligned
        cell.chance = self._chance(spot, own)
        if any(self.alignment.is_foreign(spot, own, axis) for axis in (0, 1)) and cell.reading.digits < 6 and cell.number.value:
            cell.leave("the stored value that agrees with it is named for another row or column")
        elif self.uses[_identity(own)] > 1 and not self._is_reference(spot, own):
            cell.leave("the stored value that agrees with it is that of another cell")
        elif self._strays(spot, own):
            cell.leave("the stored value that agrees with it is another measure than the rest of its column")
        elif not half_named and (own.kind > Kind.SUMMARY or cell.reading.digits < 3):
            cell.leave("a stored value agrees, but nothing ties it to this row or column")
        elif cell.chance <= MOST_CHANCE * (2 if half_named else 1):
            cell.match(own, "value", "a stored value agrees, though its name says little of this cell")
        else:
            cell.leave("a stored value agrees, but so would many numbers near it")

    def _strays(self, spot: Spot, own: Value) -> bool:
        rows = nearest(self.grid.columns[spot[1]], spot[0])
        measures = [self.chosen[row, spot[1]].measure for row in rows if (row, spot[1]) in self.aligned]
        return len(measures) > 1 and len(set(measures)) == 1 and own.measure != measures[0] and not self.alignment.names_line(spot, own, 0)

    def _is_reference(self, spot: Spot, own: Value) -> bool:
        """No other cell has a better title to the value: a table may print one baseline many times."""
        row, column = spot
        line = [(r, column) for r in nearest(self.grid.columns[column], row)]
        line += [(row, c) for c in nearest(self.grid.rows[row], column)]
        twins = [other for other in line if other in self.chosen and _identity(self.chosen[other]) == _identity(own)]
        return bool(twins) and all(
            other not in self.aligned and self._labels_had(other, own) <= self._labels_had(spot, own) for other in twins
        )


def _comparable(cell: Binding, value: Value, scale: float) -> bool:
    printed, stored = abs(cell.number.value), abs(value.amount * scale)
    return max(printed, stored) <= MOST_APART * max(min(printed, stored), cell.number.step * 10)


def _identity(value: Value) -> tuple[str, float]:
    """The same for the copies of a value, and for the last of a series that is also its best."""
    return value.measure, value.amount
