"""Scores the gates, and then the recorded review, on the planted defects."""

import json
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cyclopts import App

from benchmarks.figures import save_figures
from benchmarks.tools.cases import Variant, variants
from claimtie import providers
from claimtie.agents.tool_reviewer import ROLE, review_tool
from claimtie.gates.admission import run_gates
from claimtie.schema.model import AwaitingReply, ModelOptions
from claimtie.schema.tool import ToolReport
from claimtie.store.atomic import write_atomic

ROOT = Path(__file__).parents[2]
CASSETTES = ROOT / "cassettes" / "tools" / "benchmark"
app = App()


@app.default
def main(
    *,
    only: str = "",
    reviewer: str | None = None,
    cache: Path | None = None,
    manual_dir: Path | None = None,
    name: str = "tools",
) -> None:
    """Score every case.

    Parameters
    ----------
    only
        Run the variants whose id holds this text, and save nothing.
    reviewer
        A SPEC to ask and record, or `none`. By default the recorded replies are replayed.
    cache
        A folder that keeps the gates' reports between runs.
    manual_dir
        Where a `manual` reviewer's requests and replies lie.
    name
        The figures go to benchmarks/results/NAME.json.
    """
    results = []
    for variant in (variant for variant in variants() if only in variant.id):
        report = _gates(variant, cache)
        if report.gates_passed and reviewer != "none":
            _review(variant, report, reviewer, manual_dir)
        print(
            f"{variant.id}: {', '.join(dict.fromkeys(f.rule for f in report.failures)) or 'passed'}",
            file=sys.stderr,
        )
        results.append((variant, report))
    figures = score(results)
    print(json.dumps({key: value for key, value in figures.items() if key != "cases"}, indent=2))
    if not only:
        save_figures(name, figures)


def _gates(variant: Variant, cache: Path | None) -> ToolReport:
    kept = cache / f"{variant.mode}-{variant.tool.hash[-16:]}.json" if cache else None
    if kept and kept.exists():
        return ToolReport.model_validate_json(kept.read_bytes())
    report = run_gates(variant.tool, old=variant.old)
    if kept:
        write_atomic(kept, report.model_dump_json())
    return report


def _review(variant: Variant, report: ToolReport, spec: str | None, manual_dir: Path | None) -> None:
    cassette = CASSETTES / f"{variant.tool.name}.json"
    options = ModelOptions(record=cassette, manual_dir=manual_dir) if spec else ModelOptions(replay=cassette)
    with providers.session(options) as session:
        model = providers.open_model(spec, session, ROLE)
        try:
            report.review = review_tool(model, variant.tool, description=variant.description, old=variant.old)
        except AwaitingReply as pause:
            report.review = report.review.model_copy(
                update={"status": "AWAITING_REPLY", "reason": str(pause)}
            )


def score(results: list[tuple[Variant, ToolReport]]) -> dict[str, Any]:
    """A catch goes to the first layer that stops the tool."""

    def by(field: str) -> dict[str, Any]:
        groups = dict.fromkeys(getattr(variant, field) for variant, _ in results)
        return {group: _counts([r for r in results if getattr(r[0], field) == group]) for group in groups}

    stopped = [(variant, report.failures[0]) for variant, report in results if report.failures]
    return {
        "all": _counts(results),
        "by_mode": by("mode"),
        "by_family": by("family"),
        "defects_by_layer": Counter(first.layer for variant, first in stopped if variant.side == "defect"),
        "correct_by_layer": Counter(first.layer for variant, first in stopped if variant.side == "correct"),
        "reviews": Counter(report.review.status for _, report in results if report.gates_passed),
        "reviewers": sorted({report.review.reviewer for _, report in results if report.review.reviewer}),
        "cases": {variant.id: sorted({f.rule for f in report.failures}) for variant, report in results},
    }


def _counts(results: Iterable[tuple[Variant, ToolReport]]) -> dict[str, float]:
    counts: dict[str, float] = {}
    for side in ("defect", "correct"):
        reports = [report for variant, report in results if variant.side == side]
        stopped = {"gates": sum(not report.gates_passed for report in reports)}
        if any(report.review.reviewer for _, report in results):
            stopped["gates_and_review"] = sum(bool(report.failures) for report in reports)
        counts[f"{side}_cases"] = len(reports)
        for stage, count in stopped.items():
            counts[f"{side}_stopped_by_{stage}"] = count
            counts[f"{side}_stopped_by_{stage}_rate"] = round(count / max(len(reports), 1), 4)
    return counts


if __name__ == "__main__":
    app()
