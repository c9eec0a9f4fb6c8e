import pytest

from claimtie.gates.audit import GateResult
from claimtie.gates.verdict import Accepted, decide
from claimtie.schema.claim import Claim, Source
from claimtie.schema.finding import Finding
from claimtie.schema.inventory import Inventory, Unread
from claimtie.schema.review import Review
from claimtie.schema.run import Rerun

INDEPENDENT = Review(status="COMPLETE", requested=True, independent=True)
SOURCE = Source(file="scores.json", locator="f1", value=0.9)
CLAIM = Claim(id="C1", file="paper.md", line=3, text="0.9", status="MATCH", sources=[SOURCE])


def verdict(*findings, review=INDEPENDENT, unread=(), run=None):
    return decide(
        inventory=Inventory(manuscript="paper.md"),
        hashes={},
        gates=GateResult(claims=[CLAIM], findings=findings, eval_type=None, writers={}, unread=unread),
        review=review,
        run=run,
        further_findings=[],
        executor=None,
        accepted=Accepted(),
    )


def finding(check="C", severity="fail", **more):
    return Finding(rule="a-rule", check=check, severity=severity, message="m", **more)


def test_only_a_complete_independent_audit_passes():
    assert verdict(finding(severity="note")).overall_verdict == "pass"
    gaps = [
        {"review": Review(status="COMPLETE", requested=True)},
        {"unread": [Unread(file="x.json", reason="broken")]},
        {"run": Rerun(status="TIMEOUT", reason="slow")},
    ]
    assert [verdict(**gap).overall_verdict for gap in gaps] == ["warn"] * 3


@pytest.mark.parametrize(("check", "status"), list(zip("ABCDEG", ["fail"] * 3 + ["warn"] * 3, strict=True)))
def test_a_clean_review_overrules_no_gate_and_some_checks_stop_at_warn(check, status):
    assert verdict(finding(check)).overall_verdict == status


def test_an_unverified_finding_neither_accuses_nor_vanishes():
    report = verdict(finding(origin="reviewer", verified=False, next_step="discard", claims=["C1"]))
    assert (report.overall_verdict, report.next_step, report.claims[0].impact) == ("warn", "ask", "supported")


def test_a_match_in_a_tainted_file_is_unsupported_and_the_forgery_comes_first():
    report = verdict(finding(next_step="correct"), finding(next_step="discard", taints=["scores.json"]))
    assert (report.claims[0].status, report.claims[0].impact) == ("MATCH", "unsupported")
    assert report.next_step == report.findings[0].next_step == "discard"
