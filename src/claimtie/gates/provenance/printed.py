"""The paper's own tables, as values that its prose can repeat."""

from collections import defaultdict

from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.index import ValueIndex
from claimtie.gates.provenance.values import Value
from claimtie.gates.provenance.wording import Lexicon
from claimtie.schema.evidence import Evidence


class Printed:
    def __init__(self, cells: list[Binding], lexicon: Lexicon) -> None:
        self.cells = {_as_value(cell): cell for cell in cells}
        self.values = {cell: value for value, cell in self.cells.items()}
        self.index = ValueIndex(list(self.cells), lexicon)
        self._rows: dict[object, list[Binding]] = defaultdict(list)
        self._columns: dict[object, list[Binding]] = defaultdict(list)
        for cell in cells:
            self._rows[cell.table, cell.row].append(cell)
            self._columns[cell.table, cell.column].append(cell)

    def row(self, cell: Binding) -> list[Binding]:
        return self._rows[cell.table, cell.row]

    def column(self, cell: Binding) -> list[Binding]:
        return self._columns[cell.table, cell.column]


def _as_value(cell: Binding) -> Value:
    """Its address has the cell's labels, and the names of the value behind it."""
    number, labels = cell.number, (*cell.row, *cell.column)
    behind = cell.value.address[-5:] if cell.value and not cell.weak else ()
    place = Evidence(number.file, labels, number.value, number.line, number.step)
    return Value(number.value, (*labels, *behind), id(cell), place)
