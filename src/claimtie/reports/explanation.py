"""Why one number got its status, as plain text."""

from claimtie.gates.provenance.binding import Basis, Binding
from claimtie.gates.provenance.values import Value
from claimtie.reports.text import one_line
from claimtie.schema.finding import Finding

MOST_CANDIDATES = 6
_BASES: dict[Basis, str] = {
    "structure": "the table's structure",
    "words": "its words",
    "table": "the paper's own table",
    "arithmetic": "arithmetic on other values",
    "value": "its value alone",
    "none": "",
}


def explanation(claim: Binding, findings: list[Finding]) -> str:
    number = claim.number
    rows = [("Paper", claim.context), ("Why", claim.reason), ("Tied by", _BASES[claim.basis])]
    if claim.value:
        rows += [("Source", _stored(claim.value)), ("Derived", claim.value.derivation)]
    rows += [("Rounding", _rounding(claim))]
    if claim.status == "MISMATCH":
        rows.append(("Expected", claim.expected_text + (" (the binding is uncertain)" if claim.weak else "")))
    if claim.chance is not None:
        rows.append(("Chance", f"{claim.chance:.0%} of the numbers near it would have found as good a value"))
    if claim.root is not claim:
        rows.append(("Follows", f"{claim.root.id} {claim.root.number.text} at {claim.root.place}"))
    rows += [
        (
            "Candidates" if place == 0 else "",
            _stored(value) + f" ({value.derivation})" * bool(value.derivation),
        )
        for place, value in enumerate(_candidates(claim))
    ]
    rows += [
        ("Finding", f"{found.severity} {found.rule}: {found.message}")
        for found in findings
        if claim.id in found.claims
    ]
    title = f"{claim.id}  {number.text}  {claim.status}{' (weak)' * claim.weak}  {claim.place}"
    return "\n".join([one_line(title), *(f"  {name:<11}{one_line(text)}" for name, text in rows if text)])


def _candidates(claim: Binding) -> list[Value]:
    """The other values that print as this number."""
    return [value for value in dict.fromkeys(claim.agreeing) if value is not claim.value][:MOST_CANDIDATES]


def _stored(value: Value) -> str:
    source = value.source
    return f"{source.file}{f':{source.line}' if source.line else ''} {source.locator} = {source.value:.8g}"


def _rounding(claim: Binding) -> str:
    reading = claim.reading
    low, high = reading.value - reading.step / 2, reading.value + reading.step / 2
    stands = f"{claim.number.text} stands for {low:.8g} to {high:.8g}"
    if claim.value is None:
        return (
            f"{stands}; stored values were tried times {', '.join(f'{scale:g}' for scale in reading.scales)}"
        )
    scaled = claim.value.amount * claim.scale
    shown = f"{claim.value.amount:.8g}" + f" × {claim.scale:g} = {scaled:.8g}" * (claim.scale != 1)
    if abs(abs(scaled) - abs(reading.value)) <= reading.step * 0.5001:
        return f"{stands}; {shown} lies within"
    if claim.status == "MATCH":
        return f"{stands}; {shown} gives it when cut off, or when rounded in two steps"
    return f"{stands}; {shown} lies outside"
