"""A project that ships no results cannot be verified, which is not to say that it is wrong."""

from collections.abc import Iterator

from claimtie.gates.provenance.traced import Traced, chain
from claimtie.schema.finding import Finding

MOST_TRACED = 0.1  # a few of any paper's numbers agree with the settings in its logs


def no_results(traced: Traced) -> Iterator[Finding]:
    project = traced.project
    results = set(project.inventory.results)
    bound = sum(claim.value is not None for claim in traced.claims)
    if bound > MOST_TRACED * len(traced.claims) or any(value.file in results for value in project.evidence):
        return
    groups = traced.take(
        lambda claim: claim.status == "UNTRACEABLE" and claim.fault not in {"direction", "total"}
    )
    if claims := [claim for group in groups for claim in group]:
        lack = (
            "No result file could be read" if traced.unread_results else "The project ships no result files"
        )
        count = f"{len(claims)} number{'s' * (len(claims) > 1)}"
        yield Finding(
            rule="no-results",
            check="C",
            severity="warn",
            message=f"{lack}, so {count} of the paper cannot be verified.{traced.unread_note}",
            locations=chain(claims),
            claims=[claim.id for claim in claims],
            remedy="Ask for the files that the experiments wrote, and audit again.",
        )
