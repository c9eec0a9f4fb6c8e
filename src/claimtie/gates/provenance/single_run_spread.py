"""Error bars on a value that was measured once."""

from collections.abc import Iterator

from claimtie.gates.provenance.traced import Traced, chain, further
from claimtie.schema.finding import Finding


def single_run_spread(traced: Traced) -> Iterator[Finding]:
    for group in traced.take(lambda claim: claim.fault == "single-run"):
        first = group[0]
        centre = next(claim for claim in traced.claims if claim.number is first.number.spread_of)
        yield Finding(
            rule="single-run-spread",
            check="C",
            severity="warn",
            message=f"The paper prints {centre.number.text} ± {first.number.text}, but the results hold one "
            f"value there, with no spread and no further seeds.{further(group)}{traced.unread_note}",
            locations=chain([centre, *group]),
            claims=[claim.id for claim in group],
            remedy="Ship the other runs, or drop the error bars.",
        )
