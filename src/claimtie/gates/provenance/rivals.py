"""Prose against the paper's own tables: a true number may be credited to the wrong row or column."""

from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.index import ValueIndex
from claimtie.gates.provenance.printed import Printed
from claimtie.gates.provenance.wording import Wording


def weigh_rivals(binding: Binding, wording: Wording, sentence: list[Binding], tables: Printed, index: ValueIndex) -> None:
    pass
