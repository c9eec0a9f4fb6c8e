"""Traces a project again to explain one of its numbers."""

from pathlib import Path

from claimtie.agents.executor import collect
from claimtie.gates.provenance import trace
from claimtie.gates.provenance.binding import Binding
from claimtie.readers.project import Project
from claimtie.reports.explanation import explanation
from claimtie.schema.errors import ClaimtieError
from claimtie.store.last_report import is_authentic, last_report, report_file


def explain_text(root: Path, claim: str, paper: Path | None = None) -> str:
    """`claim` is an id such as C7, or FILE:LINE for every claim on that line."""
    file = report_file(root) if root.is_dir() else None
    audited = last_report(root) if file and is_authentic(file) else None
    if paper is None and audited and audited.manuscript and (root / audited.manuscript).is_file():
        paper = (root / audited.manuscript).resolve()
    project = Project(root, collect(root, paper))
    provenance = trace(project)
    if not provenance.bindings:
        lack = "states no result numbers" if project.manuscript else "has no manuscript that could be read"
        raise ClaimtieError(f"{root} {lack}: name the paper with --paper")
    chosen = _select(list(provenance.bindings.values()), claim.strip())
    # The audit's findings also follow the value back to the code, but hold only while its claims do.
    same = audited and [(c.text, c.line, c.status) for c in audited.claims] == [
        (c.text, c.line, c.status) for c in provenance.claims
    ]
    findings = audited.findings if audited and same else provenance.findings
    return "\n\n".join(explanation(binding, findings) for binding in chosen)


def _select(claims: list[Binding], name: str) -> list[Binding]:
    file, colon, line = name.replace("\\", "/").rpartition(":")
    if not colon:
        if found := [claim for claim in claims if claim.id == name.upper()]:
            return found
        raise ClaimtieError(f"there is no claim {name}: give an id from C1 to C{len(claims)}, or FILE:LINE")
    if not line.isdecimal():
        raise ClaimtieError(f"{name} has no line number: write FILE:LINE, as in paper.tex:212")
    ending = "/" + file.removeprefix("./")
    in_file = [
        c for c in claims if f"/{c.number.file}".endswith(ending) or ending.endswith(f"/{c.number.file}")
    ]
    if not in_file:
        files = ", ".join(dict.fromkeys(claim.number.file for claim in claims))
        raise ClaimtieError(f"{file} holds no claim: the claims are in {files}")
    if found := [claim for claim in in_file if claim.number.line == int(line)]:
        return found
    near = min(in_file, key=lambda claim: abs(claim.number.line - int(line)))
    raise ClaimtieError(
        f"{name} holds no claim (settings, names and quoted figures are none): "
        f"the nearest is {near.id} at line {near.number.line}"
    )
