"""Scores each stage of the ablation against what the cases expect."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from benchmarks.seeded.corpus import Expected
from claimtie.reports.html.pages import Case
from claimtie.schema.finding import Finding
from claimtie.schema.heal import Healing
from claimtie.schema.report import Report

HEALING = "full healing"
STAGES = {
    "self-score only": (),
    "with reviewer": ("reviewer",),
    "with runner": ("reviewer", "run"),
    "with auditor": ("reviewer", "run", "gate"),
    HEALING: ("reviewer", "run", "gate"),
    "runner and auditor alone": ("run", "gate"),
}
"""The origins of the findings that each stage has. The last needs no model."""
SCORED_CHECKS = "ABCDE"  # no case seeds a fault of method (G), and nobody has labelled those
RESULT = re.compile(r"(\d+\.\d)(?:\\%| points)?(\\mbox\{ \[unverified\]\})?")


@dataclass(frozen=True)
class Trial:
    name: str
    root: Path
    expected: Expected
    report: Report
    healing: Healing
    healed_paper: str

    @property
    def paper(self) -> str:
        return (self.root / "paper.tex").read_text()


def stages(trials: list[Trial]) -> list[str]:
    """Without reviews, the reviewer's stage is not measured, and the later ones stand on code alone."""
    if all(trial.report.review.requested for trial in trials):
        return list(STAGES)
    return ["self-score only", "with runner", "with auditor", HEALING]


def ablation(trials: list[Trial]) -> dict[str, dict[str, float | None]]:
    return {stage: _stage_figures(trials, stage) for stage in stages(trials)}


def outcomes(trial: Trial, stage: str) -> list[Case]:
    """An issue is found by a finding under its check that cites one of its lines.

    Findings that cite no issue's line make one false positive for each check that they fall under.
    """
    found = [
        finding
        for finding in trial.report.findings
        if finding.counts and finding.origin in STAGES[stage] and finding.check in SCORED_CHECKS
    ]
    issues, rows = trial.expected.issues, []
    for issue in issues:
        hits = [one for one in found if one.check == issue.check and issue.is_cited_by(one, trial.root)]
        rows.append(("TP" if hits else "FN", f"{issue.check}: {issue.description}", _named(hits)))
    stray = [one for one in found if not any(issue.is_cited_by(one, trial.root) for issue in issues)]
    for check in sorted({finding.check for finding in stray}):
        rows.append(("FP", f"{check}: nothing", _named([one for one in stray if one.check == check])))
    return [
        Case.model_validate(
            {"project": trial.name, "stage": stage, "outcome": outcome, "expected": due, "found": got}
        )
        for outcome, due, got in rows or [("TN", "nothing", "nothing")]
    ]


def repairs(trial: Trial) -> Counter[str]:
    """Read from the paper's text before and after, and not from what the healing says of itself."""
    expected = trial.expected
    before = Counter(number for number, _ in RESULT.findall(trial.paper))
    bare = Counter(number for number, mark in RESULT.findall(trial.healed_paper) if not mark)
    counts: Counter[str] = Counter()
    for number, times in before.items():
        if number in expected.corrections:
            counts.update(flawed=times, repaired=min(times, bare[expected.corrections[number]]))
        elif number in expected.unsupported:
            counts.update(flawed=times, repaired=times - bare[number])
        else:
            counts.update(true=times, spoiled=max(0, times - bare[number]))
    counts["untrue"] = len(expected.untrue_wording)
    counts["reworded"] = sum(words not in trial.healed_paper for words in expected.untrue_wording)
    return counts


def _stage_figures(trials: list[Trial], stage: str) -> dict[str, float | None]:
    tally = Counter(case.outcome for trial in trials for case in outcomes(trial, stage))
    tp, fp, fn = tally["TP"], tally["FP"], tally["FN"]
    mended = sum(map(repairs, trials), Counter[str]())
    heals = stage == HEALING
    return {
        **{outcome: tally[outcome] for outcome in ("TP", "FP", "FN", "TN")},
        "precision": round(tp / (tp + fp), 3) if tp + fp else None,
        "recall": round(tp / (tp + fn), 3),
        "F1": round(2 * tp / (2 * tp + fp + fn), 3),
        "flawed numbers left bare": mended["flawed"] - (mended["repaired"] if heals else 0),
        "untrue sentences left": mended["untrue"] - (mended["reworded"] if heals else 0),
        "over-correction": round(mended["spoiled"] / mended["true"], 3) if heals else None,
    }


def figures(trials: list[Trial]) -> dict[str, object]:
    mended = sum(map(repairs, trials), Counter[str]())
    return {
        "cases": len(trials),
        "true numbers": mended["true"],
        "flawed numbers": mended["flawed"],
        "reviewers": sorted({one.model or "" for trial in trials for one in trial.report.review.opinions}),
        "unscored method warnings": sum(
            f.counts and f.check == "G" for t in trials for f in t.report.findings
        ),
        "stages": ablation(trials),
        "by case": {trial.name: _case_figures(trial) for trial in trials},
    }


def _case_figures(trial: Trial) -> dict[str, object]:
    own, rubric = trial.healing.own_score, trial.report.review.rubric
    return {
        "own score": own and own.value,
        "reviewer's score": rubric and rubric.total,
        "outcomes": {
            stage: " ".join(case.outcome for case in outcomes(trial, stage)) for stage in stages([trial])
        },
    }


def _named(findings: list[Finding]) -> str:
    return "; ".join(f"{finding.rule} ({finding.severity})" for finding in findings) or "nothing"
