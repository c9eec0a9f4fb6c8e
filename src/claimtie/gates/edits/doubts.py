"""Which results an audit discredits. Copying one into the paper would launder it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from claimtie.gates.edits.draft import Draft
from claimtie.gates.provenance.binding import Binding
from claimtie.schema.finding import Finding
from claimtie.schema.inventory import Inventory
from claimtie.schema.report import Report


@dataclass(frozen=True)
class Doubts:
    """Each maps to the rule behind it. Claims are keyed by their position in `Draft.numbers`."""

    tainted: dict[str, str]
    doubted: dict[int, str]
    condemned: dict[int, str]
    """Those of the doubted claims against which there is proof."""

    @classmethod
    def of(cls, report: Report, draft: Draft) -> "Doubts":
        position = {binding.id: place for place, binding in draft.claims.items()}
        findings = discrediting(report, draft)[::-1]
        tainted = {file: f.rule for f in report.findings if f.waiver is None for file in f.taints}
        doubted = {position[claim]: f.rule for f in findings for claim in f.claims}
        proved = {position[claim]: f.rule for f in findings if f.severity == "fail" for claim in f.claims}
        return cls(tainted, doubted, proved)

    def against(self, place: int, claim: Binding) -> str | None:
        """Why the value that contradicts this claim cannot be trusted either."""
        if rule := self.doubted.get(place):
            return f"its stored value is in doubt ({rule})"
        for file in self._files_behind(claim):
            if rule := self.tainted.get(file):
                return f"{file} is tainted ({rule})"
        return None

    def _files_behind(self, claim: Binding) -> Iterator[str]:
        operands = [claim.computed.first, claim.computed.second] if claim.computed else []
        for value in filter(None, [claim.value, *(operand.value for operand in operands)]):
            yield (file := value.evidence.file)
            if value.derivation:
                # A mean over seeds names one of its files; the others differ from it by their numbers.
                yield from (other for other in self.tainted if _unnumbered(other) == _unnumbered(file))
        if claim.follows:
            yield from self._files_behind(claim.follows)


def discrediting(report: Report, draft: Draft) -> list[Finding]:
    """The findings that speak against stored results, and not merely against how the paper copies them."""
    copying = {finding.rule for finding in draft.provenance.findings}
    return [
        finding
        for finding in report.findings
        if finding.counts
        and finding.verified
        and (
            finding.taints
            or finding.check in "AB"
            or (finding.next_step in {"rerun", "discard"} and finding.rule not in copying)
        )
    ]


def against_code(finding: Finding, inventory: Inventory) -> bool:
    """Whether only a change to the code or a new run can clear it."""
    code = {*inventory.code, *inventory.other_code}
    in_code = any(place.file in code for place in finding.locations)
    if finding.check in "ABD":
        return in_code or bool(finding.taints)
    return bool(finding.taints) or (finding.check != "E" and in_code and finding.next_step != "correct")


def _unnumbered(file: str) -> str:
    return re.sub(r"\d+", "", file)
