"""Every deterministic check of an audit."""

from pydantic import BaseModel

from claimtie.gates.code import check_code, evaluation_type, writers
from claimtie.gates.provenance import trace
from claimtie.gates.self_score import check_self_scores, own_score
from claimtie.readers.project import Project
from claimtie.schema.claim import Claim
from claimtie.schema.finding import EvalType, Finding, Location
from claimtie.schema.inventory import Unread


class GateResult(BaseModel):
    claims: list[Claim]
    findings: list[Finding]
    eval_type: EvalType | None
    writers: dict[str, list[Location]]
    unread: list[Unread]
    own_score: float | None = None


def run_gates(project: Project) -> GateResult:
    provenance = trace(project)
    findings = [*provenance.findings, *check_code(project, provenance.claims), *check_self_scores(project)]
    own, _ = own_score(project, None)
    return GateResult(
        own_score=own.value if own else None,
        claims=provenance.claims,
        findings=findings,
        eval_type=evaluation_type(project),
        writers=writers(project),
        unread=project.unread,
    )
