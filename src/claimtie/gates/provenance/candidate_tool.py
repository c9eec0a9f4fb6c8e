"""A result that comes from a tool which passed the gates, but which nobody has promoted."""

from collections import defaultdict
from collections.abc import Iterator

from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.ledger import Ledger
from claimtie.gates.provenance.traced import Traced, further
from claimtie.schema.finding import Finding, Location


def candidate_tool(traced: Traced) -> Iterator[Finding]:
    by_tool: dict[str, dict[Binding, Location]] = defaultdict(dict)
    for claim in traced.claims if traced.ledger.candidates else ():
        if claim.status == "MATCH" and (call := _candidate_behind(claim, traced.ledger)):
            by_tool[call.quote][claim] = call
    for tool, calls in by_tool.items():
        claims = list(calls)
        places = (place for claim, call in calls.items() for place in (claim.place, call))
        yield Finding(
            rule="candidate-tool",
            check="C",
            severity="warn",
            message=f"{claims[0].number.text} comes from {tool}, a tool that had not been promoted, "
            f"so it is provisional.{further(claims)}",
            locations=list(dict.fromkeys(places)),
            claims=[claim.id for claim in claims],
            remedy="Read the tool, promote it with `claimtie tool promote`, and call it again.",
        )


def _candidate_behind(claim: Binding, ledger: Ledger) -> Location | None:
    """None where a trusted call has since given the same value."""
    values = [claim.computed.first.value, claim.computed.second.value] if claim.computed else [claim.value]
    for value in filter(None, values):
        copies = (other for other in claim.agreeing if other.identity == value.identity)
        confirmed = any(
            other.evidence.file == value.evidence.file and not ledger.candidate_call(other)
            for other in copies
        )
        if not confirmed and (call := ledger.candidate_call(value)):
            return call
    return None
