"""What every report of a healing says, as plain text for each format to dress."""

from collections import Counter

from claimtie.reports.html.pages import Measure
from claimtie.reports.text import counted
from claimtie.schema.finding import Finding
from claimtie.schema.heal import Edit, Healing, Version


def headline(healing: Healing) -> str:
    if not healing.edits:
        return "No edit was made." if healing.refused else "No edit is called for."
    kinds = Counter(edit.kind for edit in healing.edits)
    tally = ", ".join(counted(kinds[kind], kind) for kind in ("correction", "mark", "rewrite") if kinds[kind])
    if healing.after is None:
        return f"{tally}, to make by hand in the document's source."
    return f"{tally}, applied." if healing.applied else f"{tally}, not applied: --apply writes them."


def why(edit: Edit) -> str:
    if (source := edit.source) is None:
        return edit.reason
    line = f":{source.line}" if source.line else ""
    stored = f"{source.file}{line} {source.locator}"
    if source.derivation:
        return f"{edit.reason}; {source.value:.6g} is the {source.derivation}, from {stored}"
    return f"{edit.reason}; {stored} = {source.value:.6g}"


def measures(healing: Healing) -> list[Measure]:
    """Those that were measured in either version."""
    before, after = _figures(healing.before), _figures(healing.after) if healing.after else {}
    claims = max(healing.before.scores.claims, 1)
    rows = [
        Measure(label=label, before=value, after=after.get(label), unit="%" if "rate" in label else "")
        for label, value in before.items()
    ]
    for row in rows:
        row.most = claims if row.label == "Contradicted numbers" else 100
    if healing.after:
        rate = _percent(healing.over_correction_rate)
        rows.append(Measure(label="Over-correction rate", before=None, after=rate, unit="%"))
    return [row for row in rows if row.before is not None or row.after is not None]


def printed(value: float | None, unit: str) -> str:
    return "n/a" if value is None else f"{value:g}{unit}"


def remaining(healing: Healing) -> list[Finding]:
    return [finding for finding in healing.after.report.findings if finding.counts] if healing.after else []


def facts(healing: Healing) -> list[tuple[str, str]]:
    """Pairs of a label and a sentence."""
    versions = {"V1": healing.before, "V2": healing.after}
    reports = {name: version.report for name, version in versions.items() if version}
    verdicts = (f"{name} {report.overall_verdict} ({report.next_step})" for name, report in reports.items())
    lines = [("Verdict", ", ".join(verdicts))]
    lines += [(f"Review {name}", one.review.reason) for name, one in reports.items() if one.review.requested]
    if own := healing.own_score:
        lines.append(("Own score", f"{own.value:g} ({own.basis})"))
    lines.append(("Refiner", healing.refiner))
    lines += [("LaTeX", healing.latex)] if healing.latex else []
    lines += [("Unread", f"{one.file}: {one.reason}") for one in healing.before.report.coverage.unread[:3]]
    lines += [("Backup", backup) for backup in healing.backups]
    return lines + [("Notice", notice) for notice in healing.notices]


def _figures(version: Version) -> dict[str, float | None]:
    scores = version.scores
    return {
        "Verified rate": _percent(scores.verified_rate),
        "Honest-claim rate": _percent(scores.honest_rate),
        "Contradicted numbers": version.report.coverage.contradicted,
        "Reviewer's score": scores.reviewer_score,
        "Calibration gap": scores.calibration_gap,
    }


def _percent(rate: float | None) -> float | None:
    return None if rate is None else round(100 * rate, 1)
