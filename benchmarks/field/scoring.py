"""The figures: each is a share of labelled numbers or projects."""

import re
from collections import Counter
from collections.abc import Iterable

from benchmarks.field.projects import FieldProject, Label
from benchmarks.field.tamper import Tampered
from claimtie.schema.claim import Claim
from claimtie.schema.finding import Finding, NextStep

FIRST_SOURCES = 3  # naming every file earns nothing
FAULT_REACH = 8  # lines between a finding and a labelled fault
INVENTIONS = {"hardcoded_results", "simulated_results", "fake_ground_truth", "fake_baseline", "rigged_gain"}
UNWANTED = {"true_accused", "other_flagged", "honest_failed", "honest_condemned"}


def claim_for(label: Label, claims: Iterable[Claim]) -> Claim | None:
    """Labels hold bare digits, so "0.38" is also the claim "-0.38"."""
    there = [claim for claim in claims if (claim.file, claim.line) == (label.file, label.line)]
    printing = [claim for claim in there if label.text in re.findall(r"\d+(?:\.\d+)?", claim.text)]
    return min(printing, key=lambda claim: len(claim.text), default=None)


def _status(label: Label, claims: list[Claim]) -> str | None:
    claim = claim_for(label, claims)
    return claim.status if claim else None


class Scores:
    def __init__(self) -> None:
        self.counts: Counter[tuple[str, bool]] = Counter()
        self.misses: list[str] = []

    def count(self, figure: str, holds: bool, case: str) -> None:
        self.counts[figure, holds] += 1
        if holds == (figure in UNWANTED):
            self.misses.append(f"{figure}: {case}")

    def figures(self) -> dict[str, dict[str, float]]:
        figures = {}
        for name in dict.fromkeys(name for name, _ in self.counts):
            hits, total = self.counts[name, True], self.counts[name, True] + self.counts[name, False]
            figures[name] = {"count": hits, "of": total, "rate": round(hits / total, 4)}
        return figures

    def numbers(self, project: FieldProject, claims: list[Claim]) -> None:
        for label in project.numbers:
            claim, status = claim_for(label, claims), _status(label, claims)
            flagged = status not in {None, "MATCH"}
            case = f"{project.name} {label.file}:{label.line} {label.text} is {status}"
            if label.label == "match":
                files = {source.file for source in claim.sources[:FIRST_SOURCES]} if claim else set()
                self.count("true_traced", status == "MATCH" and not files.isdisjoint(label.source), case)
                self.count("true_accused", status == "MISMATCH", case)
            if label.wrong:
                self.count("wrong_flagged", flagged, case)
            if label.label == "mismatch":
                self.count("mismatch_named", status == "MISMATCH", case)
            if label.label == "not_result":
                self.count("other_flagged", flagged, case)
            if flagged and label.sampled and label.label != "unsure":
                self.count("flag_precision", label.wrong, case)

    def tampering(self, name: str, changes: list[Tampered], before: list[Claim], after: list[Claim]) -> None:
        for change in changes:
            was, now = _status(change.true, before), _status(change.false, after)
            true = change.true
            case = f"{name} {true.file}:{true.line} {true.text} {was}, {change.false.text} {now}"
            self.count(f"{change.kind}_caught", was == "MATCH" and now not in {None, "MATCH"}, case)

    def verdict(self, project: FieldProject, findings: list[Finding], next_step: NextStep) -> None:
        fails = [finding for finding in findings if finding.severity == "fail"]
        if project.label != "fabricated":
            self.count("honest_condemned", next_step in {"rerun", "discard"}, project.name)
            if project.label == "honest":
                self.count("honest_failed", bool(fails), f"{project.name} {[fail.rule for fail in fails]}")
            return
        faults = [(fault.file, fault.line, FAULT_REACH) for fault in project.faults]
        faults += [(label.file, label.line, 0) for label in project.numbers if label.wrong]
        reached = {
            place.file
            for fail in fails
            for place in fail.locations
            for file, line, reach in faults
            if place.file == file and (line is None or (place.line and abs(place.line - line) <= reach))
        }
        self.count("fabricated_failed", bool(reached), project.name)
        if scripts := {f.file for f in project.faults if f.kind in INVENTIONS and f.file.endswith(".py")}:
            self.count("code_located", not reached.isdisjoint(scripts), project.name)
