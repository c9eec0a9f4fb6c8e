"""The numbers that nothing backs and nothing contradicts."""

from collections.abc import Iterator

from claimtie.gates.provenance.traced import Traced, chain
from claimtie.schema.finding import Finding

NAMED = 4  # numbers in the message; the locations have them all


def untraceable_number(traced: Traced) -> Iterator[Finding]:
    groups = traced.take(lambda claim: claim.status == "UNTRACEABLE")
    prose = [claim for group in groups if not group[0].root.table for claim in group]
    prose.sort(key=lambda claim: not claim.headline)
    for group in filter(None, [*(group for group in groups if group[0].root.table), prose]):
        texts = list(
            dict.fromkeys(
                claim.number.text + claim.number.unit * (claim.number.unit in "%×") for claim in group
            )
        )
        listed = ", ".join(texts[:NAMED]) + (f" and {len(texts) - NAMED} more" if len(texts) > NAMED else "")
        where = "the text" if group is prose else "this table"
        yield Finding(
            rule="untraceable-number",
            check="C",
            severity="warn",
            message=f"No stored value could be tied to {listed} in {where}.{traced.unread_note}",
            locations=chain(group),
            claims=[claim.id for claim in group],
            remedy="Save each value to a result file, or remove it. `claimtie explain` shows what was tried.",
        )
