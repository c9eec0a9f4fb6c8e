"""python -m benchmarks.seeded"""

import difflib
import json
import sys
import tempfile
from pathlib import Path

import cyclopts

from benchmarks.figures import RESULTS, save_figures
from benchmarks.seeded import corpus, exports, scoring
from benchmarks.seeded.trials import CASSETTES, Models, run_case
from claimtie.schema.errors import ClaimtieError


def main(
    *, out: Path | None = None, freeze: bool = False, reviewer: str | None = None, refiner: str | None = None
) -> int:
    """Replay the seeded cases offline. Exits 1 if the figures differ from the frozen ones.

    Parameters
    ----------
    out
        Export CSV, LaTeX, SVG and the dashboard to this folder. Manual requests go here too.
    freeze
        Save the figures as the frozen ones.
    reviewer
        Ask this model and record its reviews, in place of the replay; or none.
    refiner
        Likewise for the refiner.
    """
    if reviewer is None and not (CASSETTES / "reviewer.json").exists():
        reviewer = "none"
    with tempfile.TemporaryDirectory(prefix="claimtie-seeded-") as work:
        trials = [run_case(name, Path(work), Models(reviewer, refiner, out)) for name in corpus.NAMES]
        waiting = [trial.healing.unfinished for trial in trials if trial.healing.unfinished]
        waiting += [r.reason for trial in trials if (r := trial.report.review).requested and not r.rubric]
        if waiting:
            raise ClaimtieError("\n".join(dict.fromkeys(waiting)))
        figures = scoring.figures(trials)
        if out:
            exports.export(trials, out)
        table = exports.rows(scoring.ablation(trials))
    for stage, *cells in table:
        widths = (max(len(heading), 5) for heading in table[0][1:])
        print(f"{stage:24}", *(cell.rjust(width) for cell, width in zip(cells, widths, strict=True)))
    if freeze:
        save_figures("seeded", figures)
    return _drift(figures)


def _drift(figures: dict[str, object]) -> int:
    frozen = (RESULTS / "seeded.json").read_text().splitlines()
    now = json.dumps({"schema_version": 1, **figures}, indent=1).splitlines()
    if changes := list(difflib.unified_diff(frozen, now, "frozen", "now", lineterm="", n=6)):
        print(*changes, "The figures drifted. If that is meant, run again with --freeze.", sep="\n")
    return 1 if changes else 0


if __name__ == "__main__":
    try:
        cyclopts.run(main)
    except ClaimtieError as error:
        sys.exit(str(error))
