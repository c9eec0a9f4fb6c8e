"""Puts the findings of all origins on one footing, and marks the claims that they touch."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from claimtie.schema.claim import Claim, Impact
from claimtie.schema.finding import NEXT_STEPS, SEVERITIES, Finding
from claimtie.store.hashes import short_hash
from claimtie.store.secrets import mask

ADVISORY_CHECKS = {"D", "E", "F", "G"}
IMPACTS: tuple[Impact, ...] = ("supported", "needs_qualifier", "unsupported")
POSITIONS = re.compile(r"(?::|\blines? )\d+|\bC\d+\b")


def settle(
    findings: Iterable[Finding], claims: list[Claim], waivers: Mapping[str, str], baseline: Collection[str]
) -> list[Finding]:
    """Capped, masked, identified and sorted, the worst first. `waivers` maps ids to reasons."""
    touched = _ClaimIndex(claims)
    headlines = {claim.id for claim in claims if claim.headline}
    settled = []
    for original in findings:
        finding = _masked(original)
        if finding.severity == "fail" and (finding.check in ADVISORY_CHECKS or not finding.verified):
            finding.severity = "warn"
        finding.claims = finding.claims or touched.by(finding)
        finding.id = _identity(finding)
        finding.waiver = waivers.get(finding.id)
        finding.in_baseline = finding.id in baseline
        settled.append(finding)

    def gravity(finding: Finding) -> tuple[int, ...]:
        return (
            finding.counts,
            SEVERITIES.index(finding.severity),
            finding.verified,
            NEXT_STEPS.index(finding.next_step),
            finding.origin != "reviewer",
            not headlines.isdisjoint(finding.claims),
            len(finding.claims),
        )

    return sorted(settled, key=gravity, reverse=True)


def with_impact(claims: list[Claim], findings: list[Finding]) -> list[Claim]:
    """Each claim at the worst impact that its status or a finding gives it."""
    impacts: dict[str, list[Impact]] = defaultdict(list)
    for finding in findings:
        if finding.counts and finding.verified:
            for claim_id in finding.claims:
                impacts[claim_id].append("unsupported" if finding.severity == "fail" else "needs_qualifier")
    floor: dict[str, Impact] = {"MISMATCH": "unsupported", "UNTRACEABLE": "needs_qualifier"}
    return [
        claim.model_copy(
            update={
                "impact": max(
                    claim.impact, floor.get(claim.status, "supported"), *impacts[claim.id], key=IMPACTS.index
                ),
                "context": mask(claim.context),
            }
        )
        for claim in claims
    ]


class _ClaimIndex:
    """Finds the claims of a finding that names none: those at its places, or from a file that it taints."""

    def __init__(self, claims: list[Claim]) -> None:
        self.at: dict[tuple[str, int | None, int | None], list[str]] = defaultdict(list)
        self.from_file: dict[str, list[str]] = defaultdict(list)
        for claim in claims:
            self.at[claim.file, claim.page, claim.line].append(claim.id)
            if claim.sources:
                self.from_file[claim.sources[0].file].append(claim.id)

    def by(self, finding: Finding) -> list[str]:
        ids = [claim_id for file in finding.taints for claim_id in self.from_file[file]]
        if finding.origin == "reviewer":
            for place in finding.locations:
                ids += self.at[place.file, place.page, place.line]
        return list(dict.fromkeys(ids))


def _masked(finding: Finding) -> Finding:
    locations = [place.model_copy(update={"quote": mask(place.quote)}) for place in finding.locations]
    return finding.model_copy(update={"message": mask(finding.message), "locations": locations})


def _identity(finding: Finding) -> str:
    places = sorted((place.file, " ".join(place.quote.split())) for place in finding.locations)
    # A reviewer words the same finding differently each time.
    wording = "" if finding.origin == "reviewer" and places else POSITIONS.sub("", finding.message)
    return short_hash([finding.rule, finding.check, finding.severity, wording, places], 10)
