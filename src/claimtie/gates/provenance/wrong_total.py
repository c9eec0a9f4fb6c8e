"""A total or average that its own parts do not give."""

from collections.abc import Iterator

from claimtie.gates.provenance.traced import Traced, chain, further
from claimtie.schema.finding import Finding


def wrong_total(traced: Traced) -> Iterator[Finding]:
    for group in traced.take(lambda claim: claim.fault == "total"):
        first = group[0]
        sure = first.status == "MISMATCH" and not first.weak
        yield Finding(
            rule="wrong-total",
            check="C",
            severity="fail" if sure else "warn",
            message=f"The paper prints {first.number.text} for {first.label}, "
            f"but {first.reason}.{further(group)}",
            locations=chain(group),
            claims=[claim.id for claim in group],
            remedy="Compute it again from its parts, or say how they are weighted.",
            next_step="correct" if sure else "ask",
        )
