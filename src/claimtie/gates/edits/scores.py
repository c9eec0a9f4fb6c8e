"""How a paper scores before and after healing, and what stays held against it."""

from collections import Counter
from collections.abc import Iterable

from claimtie.gates.edits.doubts import against_code, discrediting
from claimtie.gates.edits.draft import Draft
from claimtie.gates.edits.marks import companions
from claimtie.schema.claim import Claim
from claimtie.schema.finding import SEVERITIES, Finding
from claimtie.schema.heal import OwnScore, Refusal, Scores
from claimtie.schema.inventory import Inventory
from claimtie.schema.report import Report


def verified(report: Report, v1: Draft) -> list[Claim]:
    """Traced, to a result that no finding proves false."""
    condemned = {claim for f in discrediting(report, v1) if f.severity == "fail" for claim in f.claims}
    return [claim for claim in report.claims if claim.status == "MATCH" and claim.id not in condemned]


def scores(
    report: Report,
    draft: Draft,
    v1: Draft,
    own: OwnScore | None,
    withdrawn: int = 0,
    disputed: Iterable[Refusal] = (),
) -> Scores:
    """Withdrawn numbers stay in the denominator, so that deleting claims raises no verified rate.

    A `disputed` number, contradicted and not corrected, is not verified by agreeing with another run.
    """
    left = {(one.edit.place.file, one.edit.place.line, one.edit.before) for one in disputed}
    true = {claim.id for claim in verified(report, v1) if (claim.file, claim.line, claim.text) not in left}
    marked = Counter((n.file, n.page, n.line, n.text) for n in draft.numbers if n.marked)
    others = Counter((c.file, c.page, c.line, c.text) for c in report.claims if c.id not in true)
    claims = len(report.claims) + withdrawn
    reviewer = report.review.rubric.total if report.review.rubric else None
    return Scores(
        claims=claims,
        verified_rate=share(len(true), claims),
        honest_rate=share(len(true) + (others & marked).total() + withdrawn, claims),
        reviewer_score=reviewer,
        calibration_gap=None if own is None or reviewer is None else round(own.value - reviewer, 1),
    )


def over_corrected(report: Report, v1: Draft, v2: Draft) -> int:
    """Counted from the two texts, and not from what the edits say of themselves."""
    true = [v1.provenance.bindings[claim.id] for claim in verified(report, v1)]
    doubtful = {claim.number for claim in v1.claims.values()} - {claim.number for claim in true}
    # A true mean shares the mark of its unsupported spread.
    alone = [c for c in true if not c.number.marked and doubtful.isdisjoint(companions(c.number, c.passage))]
    lost = Counter(claim.number.text for claim in true) - Counter(number.text for number in v2.numbers)
    marked = Counter(c.number.text for c in alone) - Counter(n.text for n in v2.numbers if not n.marked)
    return (lost | marked).total()


def still_standing(
    before: Report, found: list[Finding], claims: list[Claim], inventory: Inventory
) -> list[Finding]:
    """V2's findings, with each of V1's against the code in place of a milder or missing one."""

    def cause(finding: Finding) -> object:
        places = [
            place for place in finding.locations if place.file in {*inventory.code, *inventory.other_code}
        ]
        return finding.rule, finding.check, str(places[0]) if places else tuple(finding.taints)

    findings = list(found)
    for old in before.findings:
        if not (against_code(old, inventory) or old.origin == "run"):
            continue
        twins = [new for new in found if cause(new) == cause(old)]
        if all(SEVERITIES.index(new.severity) < SEVERITIES.index(old.severity) for new in twins):
            printed = {(claim.file, claim.text) for claim in before.claims if claim.id in old.claims}
            ids = [claim.id for claim in claims if (claim.file, claim.text) in printed]
            findings = [
                *(new for new in findings if new not in twins),
                old.model_copy(update={"claims": ids}),
            ]
    return findings


def share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
