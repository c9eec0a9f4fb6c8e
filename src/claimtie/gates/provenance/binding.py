"""A number that may be a claim, and what it was tied to."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from claimtie.gates.provenance.agreement import Reading
from claimtie.gates.provenance.values import Value
from claimtie.schema.claim import Claim, Status
from claimtie.schema.finding import PAPER_ROLE, Location
from claimtie.schema.manuscript import Number, Passage, Table

if TYPE_CHECKING:
    from claimtie.gates.provenance.arithmetic import Sum

Basis = Literal["structure", "words", "table", "arithmetic", "value", "none"]
Fault = Literal["", "best-seed", "single-run", "spliced", "other-run", "direction", "total"]
MOST_SOURCES = 4


@dataclass(slots=True, eq=False)
class Binding:
    number: Number
    passage: Passage
    reading: Reading
    context: str
    firm: bool
    """Clearly a result. Any other number is a claim only if it binds well."""
    table: Table | None = None
    row: tuple[str, ...] = ()
    column: tuple[str, ...] = ()
    headline: bool = False

    id: str = ""
    status: Status = "UNTRACEABLE"
    basis: Basis = "none"
    reason: str = "no stored or derived value agrees with it"
    value: Value | None = None
    scale: float = 1.0
    weak: bool = False
    chance: float | None = None
    fault: Fault = ""
    follows: "Binding | None" = None
    """The table cell or operand whose status this one inherits."""
    repeats: "Binding | None" = None
    """The table cell that a number of the prose prints again."""
    computed: "Sum | None" = None
    alike: "list[Binding]" = field(default_factory=list)
    """Every cell that prints as this number of the prose."""
    outnamed: bool = False
    """It agrees with a value that belongs to something else."""
    agreeing: list[Value] = field(default_factory=list)
    """Every value found that prints as this number, the best named first."""

    def match(self, value: Value, basis: Basis, reason: str, scale: float | None = None) -> None:
        self.status, self.value, self.basis, self.reason = "MATCH", value, basis, reason
        self.scale = scale or self.reading.nearest_scale(value.amount)
        self.weak, self.fault = basis == "value", ""

    def contradict(
        self, value: Value, basis: Basis, reason: str, scale: float | None = None, *, weak: bool = False
    ) -> None:
        self.match(value, basis, reason, scale)
        self.status, self.weak = "MISMATCH", weak

    def leave(self, reason: str) -> None:
        self.status, self.value, self.basis, self.reason = "UNTRACEABLE", None, "none", reason
        self.weak = False

    @property
    def expected(self) -> float | None:
        if self.status != "MISMATCH" or self.value is None:
            return None
        scaled = self.value.amount * self.scale
        if self.reading.signed:
            return scaled
        reversed_ = self.fault == "direction" or (self.computed is not None and self.computed.flips)
        return -abs(scaled) if (self.number.value < 0) != reversed_ else abs(scaled)

    @property
    def expected_text(self) -> str:
        """The bound value, to the digits that the paper prints."""
        if self.value is None:
            return ""
        amount = self.value.amount * self.scale if self.expected is None else self.expected
        places = max(0, round(-math.log10(self.number.step)))
        return f"{amount:.{places}f}" if abs(amount) >= 1e-4 or not amount else f"{amount:.3g}"

    @property
    def place(self) -> Location:
        number = self.number
        return Location(
            file=number.file, line=number.line, page=number.page, role=PAPER_ROLE, quote=self.context
        )

    @property
    def stored_place(self) -> Location | None:
        return locate(self.value, "stored value") if self.value else None

    @property
    def label(self) -> str:
        return ", ".join((*self.row, *self.column))

    @property
    def root(self) -> "Binding":
        """The claim in which this one's fault begins."""
        root, seen = self, {self}
        while root.follows and root.follows not in seen:
            seen.add(root := root.follows)
        return root

    def claim(self) -> Claim:
        values = [self.value] if self.value else []
        if self.status == "MATCH":
            values += self.agreeing
        by_file = {value.evidence.file: value for value in reversed(values)}
        best = [value for value in dict.fromkeys(values) if by_file[value.evidence.file] is value]
        return Claim(
            id=self.id,
            file=self.number.file,
            line=self.number.line,
            page=self.number.page,
            text=self.number.text,
            context=self.context,
            status=self.status,
            impact="supported" if self.status == "MATCH" else "unsupported",
            headline=self.headline,
            sources=[value.source for value in best[:MOST_SOURCES]],
            expected=self.expected,
            weak=self.weak,
            chance=None if self.chance is None else round(self.chance, 4),
            reason=self.reason,
        )


def locate(value: Value, role: str) -> Location:
    source = value.source
    how = f" ({source.derivation})" if source.derivation else ""
    quote = f"{source.locator} = {source.value:.6g}{how}"
    return Location(file=source.file, line=source.line, cell=value.evidence.cell, role=role, quote=quote)
