"""The ablation as CSV, LaTeX and SVG, and the cases on the dashboard."""

import csv
import io
from collections.abc import Mapping
from pathlib import Path

from benchmarks.seeded.scoring import Trial, ablation, outcomes, stages
from claimtie.reports import html
from claimtie.reports.heal import healing_page
from claimtie.reports.html.pages import Dashboard, ProjectPage
from claimtie.store.atomic import write_atomic

Ablation = Mapping[str, Mapping[str, float | None]]
BARS = {"precision": "#0072b2", "recall": "#e69f00", "F1": "#009e73"}
LEFT, WIDTH, TOP, BAR, GAP = 190, 380, 40, 14, 14


def export(trials: list[Trial], out: Path) -> None:
    figures = ablation(trials)
    cases = [case for trial in trials for stage in stages(trials) for case in outcomes(trial, stage)]
    dashboard = Dashboard(title="Seeded benchmark", projects=list(map(_page, trials)), cases=cases)
    write_atomic(out / "ablation.csv", _csv(rows(figures)))
    write_atomic(out / "ablation.tex", _latex(rows(figures)))
    write_atomic(out / "ablation.svg", _svg(figures))
    write_atomic(
        out / "cases.csv",
        _csv([list(cases[0].model_dump()), *(list(c.model_dump().values()) for c in cases)]),
    )
    write_atomic(out / "dashboard.html", html.render(dashboard))


def rows(table: Ablation) -> list[list[str]]:
    headings = ["stage", *next(iter(table.values()))]
    return [headings, *([stage, *map(_printed, row.values())] for stage, row in table.items())]


def _printed(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)


def _page(trial: Trial) -> ProjectPage:
    """The audit with reviewer and runner, beside the healing."""
    before = trial.healing.before.model_copy(update={"report": trial.report})
    return healing_page(trial.root, trial.healing.model_copy(update={"before": before}), trial.name)


def _csv(table: list[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(table)
    return text.getvalue()


def _latex(table: list[list[str]]) -> str:
    head, *body = (" & ".join(row) + r" \\" for row in table)
    columns = "l" + "r" * (len(table[0]) - 1)
    return "\n".join(
        [
            rf"\begin{{tabular}}{{{columns}}}",
            r"\hline",
            head,
            r"\hline",
            *body,
            r"\hline",
            r"\end{tabular}",
            "",
        ]
    )


def _svg(table: Ablation) -> str:
    group = len(BARS) * BAR + GAP
    parts = [
        "<title>Precision, recall and F1 at each stage</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
    ]
    for place, (measure, colour) in enumerate(BARS.items()):
        x = LEFT + 110 * place
        parts.append(f'<rect x="{x}" y="12" width="12" height="12" fill="{colour}"/>')
        parts.append(f'<text x="{x + 18}" y="23">{measure}</text>')
    for row, (stage, figures) in enumerate(table.items()):
        top = TOP + row * group
        parts.append(f'<text x="{LEFT - 10}" y="{top + 25}" text-anchor="end">{stage}</text>')
        for place, (measure, colour) in enumerate(BARS.items()):
            y, length = top + place * BAR, round(WIDTH * (figures[measure] or 0))
            parts.append(f'<rect x="{LEFT}" y="{y}" width="{length}" height="{BAR - 2}" fill="{colour}"/>')
            parts.append(f'<text x="{LEFT + length + 6}" y="{y + 11}">{_printed(figures[measure])}</text>')
    box = f"0 0 {LEFT + WIDTH + 60} {TOP + len(table) * group}"
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" font-family="sans-serif" font-size="12">'
    )
    return "\n".join([opening, *parts, "</svg>", ""])
