"""Gives each cell of an aligned table its status: by structure where that speaks, and else by words."""

import re
from collections import Counter

from claimtie.gates.provenance.alignment import Alignment
from claimtie.gates.provenance.cell_words import BY_WORDS, TIE, bind_by_words, is_comparable
from claimtie.gates.provenance.chance import agrees_with
from claimtie.gates.provenance.grid import Grid, Spot
from claimtie.gates.provenance.index import ValueIndex, merit
from claimtie.gates.provenance.naming import COLUMN, ROW
from claimtie.gates.provenance.series_columns import bind_series
from claimtie.gates.provenance.values import LOG_COST, Kind, Value
from claimtie.gates.provenance.words import tokens

BY_STRUCTURE = "its row and column line up with the stored results"
_ASSIGNED = re.compile(r"= ?(\d+(?:\.\d+)?)")
_RUN = re.compile(r"(?i)\brun[_ -]?(\d+)")


def bind_cells(grid: Grid, index: ValueIndex) -> None:
    alignment = Alignment(grid, index)
    structure = _Structure(alignment)
    for spot in grid.cells:
        if not structure.bind(spot):
            bind_by_words(alignment, spot)
    bind_series(alignment)


class _Structure:
    def __init__(self, alignment: Alignment) -> None:
        self.alignment, self.grid, self.naming = alignment, alignment.grid, alignment.naming
        anchored = alignment.anchored
        self.in_row = Counter(row for row, _ in anchored)
        self.in_column = Counter(column for _, column in anchored)
        self.witnessed = {spot[ROW] for spot in anchored if alignment.weight(spot) == 1}
        self.taken = {alignment.chosen[spot].key for spot in alignment.aligned}

    def bind(self, spot: Spot) -> bool:
        """False where the structure says nothing of this cell."""
        cell, alignment = self.grid.cells[spot], self.alignment
        if spot in alignment.aligned and self._row_holds(spot, alignment.chosen[spot]):
            cell.match(alignment.chosen[spot], "structure", BY_STRUCTURE)
            return True
        if not (votes := alignment.votes[spot]) or not self._is_established(spot, pointed := votes[0][0]):
            return False
        if twin := next(
            (own for own in cell.agreeing if self._fits_column(spot, own.key - pointed.key)), None
        ):
            cell.match(twin, "structure", BY_STRUCTURE)
        elif named := next((own for own in cell.agreeing[:4] if self._is_as_good(spot, own, pointed)), None):
            cell.match(named, "words", BY_WORDS)
        else:
            return self._contradict(spot, pointed)
        return True

    def _row_holds(self, spot: Spot, value: Value) -> bool:
        """Among crowded results, two cells of any row line up with some run by chance."""
        row = spot[ROW]
        comparable = sum(self.in_column[column] > 0 for column in self.grid.rows[row])
        comparable -= spot not in self.alignment.anchored
        nameable = any(map(self.naming.wordings[spot].bits, self.grid.cells[spot].row[-1:]))
        most = self.in_row[row] * 2 + (not nameable) > comparable
        return most or comparable < 2 or self.naming.names(spot, value, ROW)

    def _is_established(self, spot: Spot, pointed: Value) -> bool:
        """Whether the column and the row hold well enough to speak against a cell."""
        others = len(self.grid.columns[spot[COLUMN]]) - 1
        return (
            self.in_column[spot[COLUMN]] * 2 >= others
            and self._row_holds(spot, pointed)
            and pointed.key not in self.taken
            and self._is_in_line(spot, pointed)
            and not self.naming.is_foreign(spot, pointed, COLUMN)
        )

    def _is_in_line(self, spot: Spot, value: Value) -> bool:
        """It is its column's measure; or the column has many, and it is its row's or its labels name it."""
        above = self.alignment.tied(self.grid.above(spot))
        if value.kind == Kind.POOLED and any(other.address[-1] != value.address[-1] for other in above):
            return False
        measures = set(map(_measure_words, above))
        if _measure_words(value) in measures:
            return True
        beside = set(map(_measure_words, self.alignment.tied(self.grid.beside(spot))))
        named = bool(self.naming.wordings[spot].mask([value.measure]))
        return (len(measures) > 1 or len(above) < 2) and (named or _measure_words(value) in beside)

    def _fits_column(self, spot: Spot, shift: int) -> bool:
        """Whether a neighbouring measure fits the rest of the column as well as the one that was chosen."""
        alignment = self.alignment
        above = [other for other in self.grid.above(spot) if other in alignment.anchored]
        shifted = {other: alignment.index.at(alignment.chosen[other].key + shift) for other in above}
        return bool(above) and all(
            any(agrees_with(self.grid.cells[other].reading, value) for value in values)
            for other, values in shifted.items()
        )

    def _is_as_good(self, spot: Spot, own: Value, pointed: Value) -> bool:
        """A column may mix sources, so a value that is named no worse than the one pointed to stands."""
        alignment, naming = self.alignment, self.naming
        if naming.is_foreign(spot, own, ROW, COLUMN) or own.cost >= pointed.cost + LOG_COST:
            return False
        if not (naming.names_both(spot, own) or spot in alignment.held):
            return False
        if lead := naming.words_had(spot, own) - naming.words_had(spot, pointed):
            return lead > 0
        runs = [_RUN.findall("/".join(value.address)) for value in (own, pointed)]
        own_use = spot in alignment.chosen and alignment.chosen[spot].identity == own.identity
        if alignment.uses[own.identity] > own_use or (all(runs) and runs[0] != runs[1]):
            return False
        allowance = TIE * (2 if self.grid.cells[spot].reading.digits > 3 else 0.5)
        return merit(own, naming.wordings[spot]) > merit(pointed, naming.wordings[spot]) - allowance

    def _is_sure(self, spot: Spot, pointed: Value) -> bool:
        votes, named = self.alignment.votes[spot], self.naming.names_both(spot, pointed)
        tied = {
            f"{value.amount:.5g}"
            for value, count in votes
            if count == votes[0][1] and value.cost < pointed.cost + TIE and value.measure == pointed.measure
        }
        above = [value.evidence for value in self.alignment.tied(self.grid.above(spot))]
        files = {stored.file for stored in above}
        # From another file than its neighbours, or a series among single values, it may be something else.
        elsewhere = len(above) > 1 and len(files) == 1 and pointed.evidence.file not in files
        lone_series = len(pointed.evidence.series) > 1 and not any(len(stored.series) > 1 for stored in above)
        witnessed = named or (votes[0][1] > 1 and spot[ROW] in self.witnessed)
        # A cell that restates a number of its row's label is a setting, which logs often hold as a default.
        cell = self.grid.cells[spot]
        restated = cell.number.value in map(float, _ASSIGNED.findall(" ".join(cell.row)))
        return witnessed and len(tied) == 1 and not (elsewhere or lone_series or restated)

    def _contradict(self, spot: Spot, pointed: Value) -> bool:
        cell, own = self.grid.cells[spot], self.alignment.chosen.get(spot)
        scale, sure = self._scale(spot, pointed), self._is_sure(spot, pointed)
        borrowed = own is not None and (
            (own.kind <= Kind.SUMMARY and self.naming.is_foreign(spot, own, COLUMN))
            or (self.alignment.uses[own.identity] > 1 and cell.reading.digits > 2)
        )
        if not self.in_column[spot[COLUMN]] or not (
            is_comparable(cell, pointed, scale) or (sure and borrowed)
        ):
            cell.leave("the cells around it line up with the stored results, but it is another quantity")
            return sure or own is None
        if own and not sure and spot[ROW] not in self.witnessed:
            cell.leave(
                "it agrees with a stored value, but not with one of the same run as the rest of its row"
            )
            return True
        reason = "the cells around it line up with the stored results, and this one does not"
        cell.contradict(pointed, "structure", reason, scale, weak=not sure)
        if own and spot in self.alignment.held and _measure_words(own) == _measure_words(pointed):
            cell.fault = "spliced"
        return True

    def _scale(self, spot: Spot, value: Value) -> float:
        """That of the same measure in the column's other cells, which shows if percentages are printed."""
        cells, chosen = self.grid.cells, self.alignment.chosen
        scales = Counter(
            cells[other].reading.scale_for(chosen[other].amount, loose=True)
            for other in self.grid.above(spot)
            if other in self.alignment.anchored
            and chosen[other].amount
            and chosen[other].measure == value.measure
        )
        usual = scales.most_common(1)[0][0] if scales else None
        return usual or cells[spot].reading.nearest_scale(value.amount)


def _measure_words(value: Value) -> frozenset[str]:
    return frozenset(tokens(value.measure)) - {"mean"}
