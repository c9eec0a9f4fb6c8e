"""Numbers that are computed from two others: differences, ratios and relative changes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from claimtie.gates.provenance.agreement import Reading
from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.values import Kind, Value

OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "difference": lambda first, second: first - second,
    "relative change": lambda first, second: (first - second) / abs(second),
    "ratio": lambda first, second: first / second,
}


@dataclass(frozen=True, slots=True)
class Operand:
    """`printed` is the number that a reader sees, and `exact` the stored value at that scale."""

    printed: float
    exact: float
    value: Value | None
    binding: Binding | None = None

    @classmethod
    def of(cls, binding: Binding) -> "Operand":
        printed, value = binding.number.value, binding.value
        return cls(printed, value.amount * binding.scale if value else printed, value, binding)

    @classmethod
    def stored(cls, value: Value) -> "Operand":
        return cls(value.amount, value.amount, value)

    @property
    def wrong(self) -> bool:
        return self.binding is not None and self.binding.status != "MATCH"


@dataclass(frozen=True, slots=True)
class Sum:
    """One operation on two operands."""

    operation: str
    first: Operand
    second: Operand

    def amounts(self) -> list[float]:
        """From the stored values, and from the printed ones: authors use either."""
        pairs = (self.first.exact, self.second.exact), (self.first.printed, self.second.printed)
        return [OPERATIONS[self.operation](a, b) for a, b in pairs if b or self.operation == "difference"]

    @property
    def flips(self) -> bool:
        """Whether the stored values change the other way than the printed ones."""
        return (self.first.exact - self.second.exact) * (self.first.printed - self.second.printed) < 0

    def agrees(self, reading: Reading) -> bool:
        return any(reading.scale_for(amount) is not None for amount in self.amounts())

    def value(self) -> Value | None:
        first, second = self.first.value, self.second.value
        if first is None or second is None or not (amounts := self.amounts()):
            return None
        other = second.source
        where = other.locator if other.file == first.evidence.file else f"{other.file}: {other.locator}"
        derivation = f"{self.operation} of {self.first.exact:.6g} and {self.second.exact:.6g} ({where})"
        return Value(
            amounts[0], first.address, 0, first.evidence, Kind.POOLED, derivation, locator=first.locator
        )


def sums(first: Operand, second: Operand, operations: tuple[str, ...]) -> Iterator[Sum]:
    for operation in operations:
        yield Sum(operation, first, second)
        if operation != "difference":
            yield Sum(operation, second, first)


def settle(binding: Binding, found: Sum, reading: Reading) -> None:
    """Give a computed number the status that follows from its operands."""
    operands = found.first, found.second
    binding.reading, binding.computed = reading, found
    binding.follows = next((operand.binding for operand in operands if operand.wrong), None)
    if (value := found.value()) is None:
        binding.leave(f"it is the {found.operation} of numbers that could not be traced")
        return
    scale = next(filter(None, map(reading.scale_for, found.amounts())), None)
    if binding.follows and reading.scale_for(value.amount, loose=True) is None:
        reason = f"it is the {found.operation} of printed numbers, and the stored results contradict one"
        weak = (
            found.flips
            or binding.reading.digits < 2
            or any(operand.binding.weak for operand in operands if operand.binding)
        )
        binding.contradict(value, "arithmetic", reason, scale, weak=weak)
    else:
        binding.follows = None
        binding.match(value, "arithmetic", f"it is the {found.operation} of two traced values", scale)
        binding.agreeing = [operand.value for operand in operands if operand.value]
