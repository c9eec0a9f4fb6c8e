"""Ties every claim of a manuscript: tables first, since the prose repeats them."""

from itertools import pairwise

from claimtie.gates.provenance import cues
from claimtie.gates.provenance.best_seed import mark_best_seed
from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.cells import bind_cells
from claimtie.gates.provenance.echoes import bind_echoes
from claimtie.gates.provenance.grid import Grid, read_grid
from claimtie.gates.provenance.index import ValueIndex
from claimtie.gates.provenance.partners import bind_by_partner
from claimtie.gates.provenance.prose import Prose
from claimtie.gates.provenance.run_names import check_names
from claimtie.gates.provenance.sentences import prose_bindings
from claimtie.gates.provenance.spliced_row import mark_splices
from claimtie.gates.provenance.spreads import bind_spreads
from claimtie.gates.provenance.table_sums import bind_sums
from claimtie.gates.provenance.words import tokens
from claimtie.gates.provenance.wrong_direction import mark_direction
from claimtie.schema.manuscript import Manuscript


def bind_manuscript(manuscript: Manuscript, index: ValueIndex) -> tuple[list[Binding], list[Grid]]:
    """The claims in reading order, and the tables that hold some."""
    grids = [grid for grid in map(read_grid, manuscript.tables) if grid.cells]
    for grid in grids:
        bind_cells(grid, index)
        check_names(grid, index)
        mark_splices(grid, index)
        bind_sums(grid, index)
    printed = {
        cell.value.key
        for grid in grids
        for cell in grid.cells.values()
        if cell.status == "MATCH" and cell.value
    }
    for grid in grids:
        _release(grid, printed)
        for cell in grid.cells.values():
            mark_best_seed(cell, index)
        _bind_spreads(grid.bindings, index)
        _doubt_loose_table(grid)
        _doubt_defined_columns(grid)
    cells = [cell for grid in grids for cell in grid.bindings if _is_claim(cell)]
    large = (grid for grid in grids if sum(cell.firm for cell in grid.cells.values()) > 3)
    if main := next(large, grids[0] if grids else None):
        for cell in main.cells.values():
            cell.headline = cell.firm
    sentences = list(prose_bindings(manuscript))
    prose = Prose(index, [cell for cell in cells if not cell.number.spread_of], sentences)
    before = {second: first.text for first, second in pairwise(manuscript.sentences)}
    for sentence in sentences:
        prose.bind(sentence, before.get(sentence[0].passage, ""))
    prose.bind_repeats()
    bind_echoes(prose.wordings)
    for sentence in sentences:
        bind_by_partner(sentence, prose.wordings, index)
    for binding in prose.wordings:
        mark_best_seed(binding, index)
        mark_direction(binding)
    claims = list(cells)
    for sentence in sentences:
        _bind_spreads(sentence, index)
        claims += filter(_is_claim, sentence)
    order = {file: place for place, file in enumerate(manuscript.files)}
    claims.sort(
        key=lambda claim: (order.get(claim.number.file, 0), claim.number.page or 0, claim.number.line)
    )
    return claims, grids


def _bind_spreads(bindings: list[Binding], index: ValueIndex) -> None:
    by_number = {binding.number: binding for binding in bindings}
    pairs = [(b, by_number[b.number.spread_of]) for b in bindings if b.number.spread_of in by_number]
    bind_spreads(pairs, index)


def _is_claim(binding: Binding) -> bool:
    if binding.firm:
        return True
    if binding.status == "MISMATCH":
        return binding.basis == "structure" and not binding.weak
    return binding.status == "MATCH" and not binding.weak


def _release(grid: Grid, printed: set[int]) -> None:
    """A value that another table prints rightly belongs to that table's experiment, whatever its name."""
    own = {cell.value.key for cell in grid.cells.values() if cell.status == "MATCH" and cell.value}
    for cell in grid.cells.values():
        named = cell.status == "MISMATCH" and cell.basis == "words" and not cell.fault
        if named and cell.value and cell.value.key in printed and cell.value.key not in own:
            cell.leave("the only value of its name is that of another table")


def _doubt_defined_columns(grid: Grid) -> None:
    """A column that the caption defines need not be the stored field of its name, unless a cell prints it."""
    caption = grid.table.caption
    subjects = [tokens(caption[: found.start()]) for found in cues.DEFINED.finditer(caption)]
    held = {cell.column for cell in grid.cells.values() if cell.status == "MATCH" and not cell.weak}
    for cell in grid.bindings:
        if cell.status == "MISMATCH" and cell.basis != "arithmetic" and cell.column not in held:
            names = [name for label in cell.column if (name := tokens(label.partition("(")[0]))]
            cell.weak |= any(subject[-len(name) :] == name for subject in subjects for name in names)


def _doubt_loose_table(grid: Grid) -> None:
    """Where most of a table is tied to nothing, its few contradictions may be ties to the wrong values."""
    cells = [cell for cell in grid.cells.values() if cell.firm]
    if sum(cell.value is not None and not cell.weak for cell in cells) * 2 < len(cells):
        for cell in grid.bindings:
            cell.weak |= cell.status == "MISMATCH" and cell.fault != "total"
