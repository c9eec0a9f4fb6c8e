"""The provenance gate: ties each result number of the paper to the stored value that backs it."""

from dataclasses import dataclass, field

from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.index import ValueIndex
from claimtie.gates.provenance.run_names import run_names
from claimtie.gates.provenance.traced import Traced, chain
from claimtie.gates.provenance.tracer import bind_manuscript
from claimtie.gates.provenance.values import all_values
from claimtie.gates.provenance.wording import Lexicon
from claimtie.readers.project import Project
from claimtie.schema.claim import Claim
from claimtie.schema.finding import Finding


@dataclass
class Provenance:
    claims: list[Claim] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    bindings: dict[str, Binding] = field(default_factory=dict)
    """By claim id: its `number` and `passage` in the manuscript, and how it was tied."""


def trace(project: Project) -> Provenance:
    if project.manuscript is None:
        return Provenance()
    names = run_names(project)
    lexicon = Lexicon({key: name.title for key, name in names.items()})
    index = ValueIndex(all_values(project.evidence), lexicon)
    claims, grids = bind_manuscript(project.manuscript, index)
    findings = []
    for status, rule, severity in (
        ("MISMATCH", "number-mismatch", "fail"),
        ("UNTRACEABLE", "untraceable-number", "warn"),
    ):
        if bad := [c for c in claims if c.status == status]:
            findings.append(
                Finding(
                    rule=rule,
                    check="C",
                    severity=severity,
                    message=f"{len(bad)} numbers are {status}.",
                    locations=chain(bad),
                    claims=[c.id for c in bad],
                    next_step="correct" if status == "MISMATCH" else "ask",
                )
            )
    return Provenance([claim.claim() for claim in claims], findings, {claim.id: claim for claim in claims})
