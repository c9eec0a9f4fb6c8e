"""A cell that no rectangle reaches: tied by its labels, or at worst by its value alone."""

from claimtie.gates.provenance import cues
from claimtie.gates.provenance.alignment import Alignment
from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.chance import agrees_with, chance_in
from claimtie.gates.provenance.grid import SLOTS, Spot
from claimtie.gates.provenance.index import merit
from claimtie.gates.provenance.naming import COLUMN, ROW, Naming
from claimtie.gates.provenance.values import LOG_COST, Kind, Value
from claimtie.gates.provenance.words import QUALIFIERS, spellings

BY_WORDS = "its row and column name the stored value"
TIE = 0.25  # less than a word of the caption
MOST_NAMED = 40
FULLY_NAMED = 0.6
MOST_CHANCE = 0.1
MOST_CHANCE_NAMED = 0.5
MOST_APART = 10  # a value ten times larger or smaller is more likely another quantity than a wrong one


def is_comparable(cell: Binding, value: Value, scale: float) -> bool:
    printed, stored = abs(cell.number.value), abs(value.amount * scale)
    return max(printed, stored) <= MOST_APART * max(min(printed, stored), cell.number.step * 10)


def bind_by_words(alignment: Alignment, spot: Spot) -> None:
    cell, naming = alignment.cells[spot], alignment.naming
    named = [pair for pair in naming.by_name(spot)[:MOST_NAMED] if _is_fully_named(naming, spot, pair[1])]
    most = max((naming.words_had(spot, value) for _, value in named), default=0)
    cut_off = [value for _, value in named if agrees_with(cell.reading, value, loose=True)]
    as_named = [own for own in (*cell.agreeing[:4], *cut_off) if naming.words_had(spot, own) >= most]
    if own := next((own for own in as_named if _stands(alignment, spot, own, named)), None):
        cell.match(own, "words", BY_WORDS)
        return
    chosen = alignment.chosen.get(spot)
    # A value that agrees and belongs to no other cell is reason enough not to accuse.
    excuses = [own for own in as_named if own.cost < LOG_COST] + [chosen] * (cell.reading.digits > 3)
    excused = any(
        own and alignment.uses[own.identity] < 2 and not naming.is_foreign(spot, own, ROW, COLUMN)
        for own in excuses
    )
    if not excused and _contradict(alignment, spot, named):
        return
    if (
        chosen
        and spot in alignment.anchored
        and spot not in alignment.aligned
        and not _strays(alignment, spot, chosen)
    ):
        cell.match(
            chosen, "structure", "its column names the stored value, and the rest of its row is of that run"
        )
    elif chosen:
        _bind_by_value(alignment, spot, chosen)


def _is_fully_named(naming: Naming, spot: Spot, value: Value) -> bool:
    """It has most words of each label, but for outer labels and brackets that the project never uses."""
    cell, wording = naming.cells[spot], naming.wordings[spot]
    labels = [*cell.row[-1:], *cell.column[-1:], *filter(wording.bits, (*cell.row[:-1], *cell.column[:-1]))]
    labels = [
        label if wording.bits(label.partition(" (")[2]) else label.partition(" (")[0] for label in labels
    ]
    return (
        value.kind != Kind.ELEMENT
        and bool(cell.row and cell.column)
        and all(wording.covers(label, value.address) > FULLY_NAMED for label in labels)
        and not naming.is_foreign(spot, value, ROW, COLUMN)
    )


def _stands(alignment: Alignment, spot: Spot, own: Value, named: list[tuple[float, Value]]) -> bool:
    cell, naming = alignment.cells[spot], alignment.naming
    wording, digits = naming.wordings[spot], cell.reading.digits
    if not naming.names_both(spot, own):
        return False
    if named and digits < 3 and (own.kind > Kind.SUMMARY or merit(own, wording) <= named[0][0] - 2 * TIE):
        return False
    partly = naming.words_had(spot, own) < wording.bits(cell.label).bit_count()
    if partly and alignment.weight(spot) == 1 and _is_anothers(alignment, spot, own):
        return False
    return digits > 3 or _chance(alignment, spot, own) < MOST_CHANCE_NAMED


def _contradict(alignment: Alignment, spot: Spot, named: list[tuple[float, Value]]) -> bool:
    cell = alignment.cells[spot]
    changes = cell.number.text[0] == "+" or cues.DELTAS.search(alignment.grid.table.caption[:80])
    exact = next((pair for pair in named if _says_no_more(alignment.naming, spot, pair[1])), None)
    if exact is None or changes or spot[COLUMN] % SLOTS:
        return False
    score, best = exact
    counted = best.amount % 1 == 0 and best.amount > 1 and cell.number.value % 1 != 0
    if counted or not is_comparable(cell, best, cell.reading.nearest_scale(best.amount)):
        return False
    wording = alignment.naming.wordings[spot]
    least = wording.weight(wording.mask(best.address)) - TIE / 2
    alike = (
        value
        for other, value in named
        if other > score - LOG_COST and wording.weight(wording.mask(value.address)) > least
    )
    # Among many values of this name, a long caption picks one by chance.
    single = len({f"{value.amount:.3g}" for value in alike}) == 1 and len(named) < MOST_NAMED // 2
    sure = single and best.cost < LOG_COST and cell.number.step < 1
    cell.contradict(best, "words", "the value that its row and column name differs", weak=not sure)
    return True


def _says_no_more(naming: Naming, spot: Spot, value: Value) -> bool:
    """The labels name the measure itself, and its name has nothing that the table does not say."""
    wording = naming.wordings[spot]
    words = spellings(naming.index.lexicon.title(value.measure))
    labels = wording.bits(naming.cells[spot].label)
    # A long caption has every short word, such as the n of `loss_n`.
    said = all(
        token in QUALIFIERS
        or any(wording.words.get(way, 0) & (labels if len(token) < 4 else -1) for way in ways)
        for token, ways in words
    )
    plain = value.address[-1] in {value.measure, "mean"} or bool(wording.mask(value.address[-1:]))
    return said and plain and bool(wording.mask([value.measure]) & labels)


def _chance(alignment: Alignment, spot: Spot, own: Value) -> float:
    wording = alignment.naming.wordings[spot]
    least = merit(own, wording) - TIE
    return chance_in(
        alignment.cells[spot].reading, alignment.index, lambda value: merit(value, wording) >= least
    )


def _bind_by_value(alignment: Alignment, spot: Spot, own: Value) -> None:
    cell, naming = alignment.cells[spot], alignment.naming
    half_named = naming.names(spot, own, ROW) or naming.names(spot, own, COLUMN) or spot in alignment.aligned
    cell.chance = _chance(alignment, spot, own)
    if 0 < cell.reading.digits < 6 and naming.is_foreign(spot, own, ROW, COLUMN):
        cell.leave("the stored value that agrees with it is named for another row or column")
    elif _is_anothers(alignment, spot, own):
        cell.leave("the stored value that agrees with it is that of another cell")
    elif _strays(alignment, spot, own):
        cell.leave("the stored value that agrees with it is another measure than the rest of its column")
    elif not half_named and (own.kind > Kind.SUMMARY or cell.reading.digits < 3):
        cell.leave("a stored value agrees, but nothing ties it to this row or column")
    elif cell.chance <= MOST_CHANCE * (2 if half_named else 1):
        cell.match(own, "value", "a stored value agrees, though its name says little of this cell")
    else:
        cell.leave("a stored value agrees, but so would many numbers near it")


def _strays(alignment: Alignment, spot: Spot, own: Value) -> bool:
    measures = [value.measure for value in alignment.tied(alignment.grid.above(spot))]
    uniform = len(measures) > 1 and len(set(measures)) == 1
    return uniform and own.measure != measures[0] and not alignment.naming.names(spot, own, ROW)


def _is_anothers(alignment: Alignment, spot: Spot, own: Value) -> bool:
    """Another cell has a better title to the value. A row or column may print one baseline many times."""
    if alignment.uses[own.identity] < 2:
        return False
    chosen, had = alignment.chosen, alignment.naming.words_had
    line = (*alignment.grid.above(spot), *alignment.grid.beside(spot))
    twins = [other for other in line if other in chosen and chosen[other].identity == own.identity]
    return not twins or any(other in alignment.aligned or had(other, own) > had(spot, own) for other in twins)
