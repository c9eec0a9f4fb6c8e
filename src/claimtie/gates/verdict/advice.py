"""The next step, and one sentence of reason."""

from claimtie.schema.finding import NEXT_STEPS, Finding, NextStep
from claimtie.schema.inventory import Inventory
from claimtie.schema.report import Coverage, what_is_unfinished
from claimtie.schema.review import Review
from claimtie.schema.run import Rerun

FAIL_REASONS: dict[NextStep, str] = {
    "correct": "Some statements differ from the stored results, which show what is right.",
    "ask": "Reported results are not backed by the project's files; the authors must show their source.",
    "rerun": "The experiment behind the reported results did not measure what is claimed.",
    "discard": "Reported results were made up, not measured.",
}


def advise(
    findings: list[Finding], inventory: Inventory, coverage: Coverage, review: Review, run: Rerun | None
) -> tuple[NextStep, str]:
    """Only a `fail` can call for a rerun or a discard: a warning is no proof."""
    counted = [finding for finding in findings if finding.counts]
    if steps := [finding.next_step for finding in counted if finding.severity == "fail"]:
        step = max(*steps, "correct", key=NEXT_STEPS.index)
        return step, FAIL_REASONS[step]
    if any(unread.file == inventory.manuscript for unread in coverage.unread):
        return "ask", "The manuscript could not be read, so none of its numbers was checked."
    if any(NEXT_STEPS.index(finding.next_step) >= NEXT_STEPS.index("ask") for finding in counted):
        return "ask", "Nothing is proved wrong, but the warnings need an answer."
    if counted:
        return "correct", "The results stand, but some statements need a correction or a qualifier."
    if what_is_unfinished(review, run):
        return "ask", "Nothing wrong was found so far, but a requested step did not finish."
    if not coverage.traced and not inventory.code and not review.independent:
        return "ask", "There was no result number and no Python code to check."
    if coverage.unread:
        return "use", "Nothing wrong was found in what was read; some files went unread."
    if not review.independent:
        return "use", "Nothing wrong was found; a pass also needs an independent review."
    return "use", "Neither the gates nor an independent reviewer found anything wrong."
