"""How well a stored value's words name a cell, as against the other rows and columns of its table."""

from claimtie.gates.provenance.grid import Grid, Spot, nearest
from claimtie.gates.provenance.index import ValueIndex, ranked
from claimtie.gates.provenance.values import Value
from claimtie.gates.provenance.wording import Wording

ROW, COLUMN = 0, 1
CAPTION_WEIGHT = 0.3
HEADING_WEIGHT = 0.15
NAMED = 0.5  # the share of a label's words that a value must have


class Naming:
    def __init__(self, grid: Grid, index: ValueIndex) -> None:
        self.cells, self.index = grid.cells, index
        shared = [(grid.table.caption, CAPTION_WEIGHT), (" ".join(grid.table.section[-1:]), HEADING_WEIGHT)]
        self.wordings = {
            spot: Wording(index.lexicon, [*((label, 1.0) for label in (*cell.row, *cell.column)), *shared])
            for spot, cell in grid.cells.items()
        }
        labels = [
            {spot[ROW]: " ".join(cell.row) for spot, cell in grid.cells.items()},
            {spot[COLUMN]: " ".join(cell.column) for spot, cell in grid.cells.items()},
        ]
        self._all = Wording(index.lexicon, ((text, 1.0) for axis in labels for text in axis.values()))
        self._lines = [{line: self._all.bits(text) for line, text in axis.items()} for axis in labels]
        self._order = [sorted(axis) for axis in labels]
        self._foreign: dict[tuple[int, int, int], bool] = {}

    def by_name(self, spot: Spot) -> list[tuple[float, Value]]:
        """The values that the cell's labels name, whatever their amount."""
        cell = self.cells[spot]
        return ranked(self.index.named([*reversed(cell.row), *reversed(cell.column)]), self.wordings[spot])

    def names(self, spot: Spot, value: Value, axis: int) -> bool:
        cell = self.cells[spot]
        shares = (self.wordings[spot].covers(label, value.address) for label in (cell.row, cell.column)[axis])
        return any(share >= NAMED for share in shares) and not self.is_foreign(spot, value, axis)

    def names_both(self, spot: Spot, value: Value) -> bool:
        return self.names(spot, value, ROW) and self.names(spot, value, COLUMN)

    def words_had(self, spot: Spot, value: Value) -> int:
        wording = self.wordings[spot]
        return (wording.bits(self.cells[spot].label) & wording.mask(value.address)).bit_count()

    def is_foreign(self, spot: Spot, value: Value, *axes: int) -> bool:
        """Whether its words name another row or column better than the cell's own."""
        mask = self._all.mask(value.address)
        return any(self._is_foreign(axis, spot[axis], mask) for axis in axes)

    def _is_foreign(self, axis: int, line: int, mask: int) -> bool:
        if (axis, line, mask) not in self._foreign:
            own = self._lines[axis][line]
            others = (self._lines[axis][other] for other in nearest(self._order[axis], line))
            self._foreign[axis, line, mask] = any(
                bits & mask & ~own and _overlap(bits, mask) > _overlap(own, mask) for bits in others
            )
        return self._foreign[axis, line, mask]


def _overlap(label: int, mask: int) -> float:
    return (label & mask).bit_count() - 0.5 * (label & ~mask).bit_count()
