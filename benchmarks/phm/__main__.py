"""`python -m benchmarks.phm --data DIR` reruns the recorded configurations, and exits 1 on a miss."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from cyclopts import App

from benchmarks.figures import save_figures
from benchmarks.phm.faults import FAULTS, is_caught, run_with
from claimtie.gates.reproduce.results import TOLERANCE
from claimtie.graph.reproduce import reproduce
from claimtie.reports.reproduction import summary
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.model import ModelOptions
from claimtie.schema.reproduce import Entry, ReproduceOptions, Reproduction
from claimtie.store.atomic import write_atomic

ROOT = Path(__file__).parents[2]
CONFIGURATIONS = Path(__file__).with_name("configurations")
# By cassette: the paper's file, and each entry's name with its --method.
PAPERS: dict[str, tuple[str | Path, dict[str, str | None]]] = {
    "laredo": ("laredo/RUL3.tex", {"laredo-mlp": None}),
    "sahoo": (
        "sahoo/index.md",
        {
            "sahoo-svr": "Support Vector Regression",
            "sahoo-boosting": "Gradient Boosting, piecewise linear",
            "sahoo-forest": "Random Forest",
        },
    ),
    "bearing-note": (ROOT / "examples/reproduce/bearing-note.md", {"bearing-forest": None}),
}
REPORTED_RMSE = {"laredo-mlp": 14.39, "sahoo-svr": 18.28, "sahoo-boosting": 19.06, "sahoo-forest": 19.15}
LAREDO_RECORDS = {
    "sequencer.length": "contradiction",
    "task.cap": "contradiction",
    "model.optimiser": "absent",
}

app = App(result_action="sys_exit")


@app.default
def main(*, data: Path, papers: Path | None = None, out: Path | None = None) -> int:
    """Run the papers' methods and the planted faults.

    Parameters
    ----------
    data: A folder that holds C-MAPSS FD001 and CWRU.
    papers: Start from the papers' text and the cassettes, try every alternative, and save the
        configurations and figures. The folder holds laredo/RUL3.tex and sahoo/index.md.
    out: Keep the reports here.
    """
    with tempfile.TemporaryDirectory() as scratch:
        options = ReproduceOptions(data=data, out=out or Path(scratch, "papers"), workspace=Path(scratch))
        try:
            entries = dict(_from_papers(papers, options) if papers else _from_configurations(options))
            caught = {fault: is_caught(fault, run_with(fault, data, Path(scratch))) for fault in FAULTS}
            sound = run_with(None, data, Path(scratch)).status == "ran"
        except (ClaimtieError, OSError) as error:
            sys.exit(str(error))
    misses = [f"{name}: {miss}" for name, entry in entries.items() for miss in _misses(name, entry)]
    misses += [f"the planted {fault} was not caught in its slot" for fault in FAULTS if not caught[fault]]
    misses += [] if sound else ["the configuration without a fault did not run"]
    print(f"Planted faults caught: {sum(caught.values())} of {len(caught)}")
    print(*(f"MISS {miss}" for miss in misses), f"{len(misses)} misses", sep="\n")
    if papers:
        planted = {"planted": len(caught), "caught in the right slot": sum(caught.values())}
        methods = {name: _figures(entry) for name, entry in entries.items()}
        save_figures("phm", {"methods": methods, "faults": planted, "misses": misses})
    return int(bool(misses))


def _from_papers(folder: Path, options: ReproduceOptions) -> Iterator[tuple[str, Entry]]:
    for cassette, (file, methods) in PAPERS.items():
        replay = ModelOptions(replay=ROOT / "cassettes" / "reproduce" / f"{cassette}.json")
        asked = options.model_copy(update={"methods": list(filter(None, methods.values())), "models": replay})
        for name, entry in zip(methods, _run(folder / file, asked).entries, strict=True):
            text = entry.configuration.model_dump_json(indent=1)
            write_atomic(CONFIGURATIONS / f"{name}.json", text + "\n")
            yield name, entry


def _from_configurations(options: ReproduceOptions) -> Iterator[tuple[str, Entry]]:
    """The alternatives run only where there is a gap to trace."""
    for name in (name for _, methods in PAPERS.values() for name in methods):
        file = CONFIGURATIONS / f"{name}.json"
        [entry] = _run(file, options.model_copy(update={"alternatives": False})).entries
        if name in REPORTED_RMSE and entry.result and entry.result.agreement != "agrees":
            [traced] = _run(file, options.model_copy(update={"seeds": 1})).entries
            entry.result.ranking = traced.result.ranking if traced.result else []
        yield name, entry


def _run(source: Path, options: ReproduceOptions) -> Reproduction:
    report, _ = reproduce(source, options)
    print(summary(report), flush=True)
    return report


def _misses(name: str, entry: Entry) -> Iterator[str]:
    if not (entry.result and entry.all_bound):
        yield "it did not run with all six slots bound"
        return
    if not (entry.data and entry.data.is_reference):
        yield "the data are not the reference copy"
    if name in REPORTED_RMSE:
        gap = entry.result.means["rmse"] / REPORTED_RMSE[name] - 1
        if gap > TOLERANCE:
            yield f"its RMSE is {gap:.1%} above the reported one"
        if abs(gap) > TOLERANCE and not any(effect.closes_gap for effect in entry.result.ranking):
            yield f"its gap of {gap:+.1%} is traced to no assumption"
    bases = {record.name: record.basis for record in entry.configuration.assumptions}
    for record, basis in LAREDO_RECORDS.items() if name == "laredo-mlp" else ():
        if bases.get(record) != basis:
            yield f"{record} is not on record as {basis}"


def _figures(entry: Entry) -> dict[str, object]:
    result, reported = entry.result, entry.configuration.reported
    if result is None or reported is None:
        return {"status": entry.status}
    return {
        "metric": result.metric,
        "reported": reported.value,
        "ours": result.means[result.metric],
        "ours deviation": result.deviations[result.metric],
        "gap percent": 100 * (result.gap or 0),
        "records": len(entry.configuration.assumptions),
        "repairs": len(entry.repairs),
        "seconds": entry.seconds,
        "metrics": result.means,
        "shift": {f"{effect.assumption} = {effect.value}": effect.shift for effect in result.ranking},
    }


if __name__ == "__main__":
    app()
