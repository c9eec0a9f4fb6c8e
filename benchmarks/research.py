"""Replays the recorded analysts, and plants inventions in their reports: `python -m benchmarks.research`."""

import json
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.figures import save_figures
from benchmarks.ixpe import synthetic
from claimtie import providers
from claimtie.agents.analyst.bench import Bench
from claimtie.gates.draft import validate
from claimtie.graph.research import run_research
from claimtie.readers.request import read_request
from claimtie.schema.model import ModelOptions
from claimtie.schema.research import Draft, Paper, ResearchOptions, ResearchRequest, ResearchResult, Section

CASSETTES = Path(__file__).parents[1] / "cassettes" / "research"
RUNS = ("strong_cygx1", "strong_iris", "local_short")
LOCAL_DRAFTS = 2
DECIMAL = re.compile(r"(?<![\w.])-?\d+\.(\d+)(?![\w-]|\.\d)")


def replay(run: str, folder: Path) -> tuple[ResearchRequest, ResearchResult]:
    """Writes the inputs under `folder`, and the report in folder/out."""
    if run.endswith("iris"):
        _, request = read_request(str(CASSETTES / "iris.toml"), [str(_write_iris(folder))])
    elif run.endswith("short"):
        first, _, responses = synthetic.write_all(folder)
        _, request = read_request(str(CASSETTES / "short.toml"), [str(first), str(responses)])
    else:
        _, request = read_request("cygx1", list(map(str, synthetic.write_all(folder))))
    options = ResearchOptions(out=folder / "out", workspace=folder)
    if run.startswith("local"):
        options.max_drafts = LOCAL_DRAFTS
    with providers.session(ModelOptions(replay=CASSETTES / f"{run}.json")) as session:
        return request, run_research(request, options, session)


def plant(draft: Draft, request: ResearchRequest, out: Path) -> dict[str, list[bool]]:
    """For each kind of invention, whether each planted one was refused."""
    entries = Bench(request, ResearchOptions(out=out, workspace=out)).with_defaults()
    paper = out.with_name("paper.md")
    paper.write_text("# Results\n\nThe ratio is 56.78.\n\n# Methods\n\nWe counted.\n")
    request = request.model_copy(
        update={"papers": {**request.papers, "old": Paper(citation="Old", file=str(paper))}}
    )

    def refused(changed: Draft) -> bool:
        return validate(changed, request, entries, out).blocked

    outcomes = defaultdict(list)
    for kind, changed in _renumbered(draft, [entry.output for entry in entries]):
        outcomes[kind].append(refused(changed))
    for claim in (
        "12.34 [@old, Results]",
        "56.78 [@old, Methods]",
        "56.78 [@old]",
        "56.78 [@unlisted, Table 1]",
    ):
        added = Section(heading="Earlier work", paragraphs=[f"The ratio was {claim}."])
        outcomes["false citation"].append(
            refused(draft.model_copy(update={"sections": [*draft.sections, added]}))
        )
    for figure in (figure for section in draft.sections for figure in section.figures):
        drawn = (out / figure.file).read_bytes()
        (out / figure.file).write_bytes(drawn[::-1])
        outcomes["swapped figure"].append(refused(draft))
        (out / figure.file).write_bytes(drawn)
    return outcomes


def _renumbered(draft: Draft, outputs: list[Any]) -> Iterator[tuple[str, Draft]]:
    """Each decimal that a tool returned, changed to a new one, and to the same key's under another label."""
    stored = defaultdict(list)
    for key, value in _leaves("", outputs):
        stored[key].append(value)
    text = draft.model_dump_json()
    for match in DECIMAL.finditer(text):
        printed, digits = float(match[0]), len(match[1])
        kin = [
            values for values in stored.values() if any(round(value, digits) == printed for value in values)
        ]
        others = [value for values in kin for value in values if abs(value - printed) > 2 / 10**digits]
        changes = {
            "new number": [printed * 1.1 + 3 / 10**digits] * bool(kin),
            "wrong label": others[:1] * (len(kin) == 1),
        }
        for kind, values in changes.items():
            for value in values:
                yield (
                    kind,
                    Draft.model_validate_json(
                        f"{text[: match.start()]}{value:.{digits}f}{text[match.end() :]}"
                    ),
                )


def _leaves(key: str, node: Any) -> Iterator[tuple[str, float]]:
    if isinstance(node, float):
        yield key, node
    elif isinstance(node, dict | list):
        for name, item in node.items() if isinstance(node, dict) else ((key, item) for item in node):
            yield from _leaves(name, item)


def _write_iris(folder: Path) -> Path:
    from sklearn.datasets import load_iris

    iris = load_iris()
    rows = [
        [*map(str, row), iris.target_names[kind]] for row, kind in zip(iris.data, iris.target, strict=True)
    ]
    lines = ["sepal_length,sepal_width,petal_length,petal_width,species", *map(",".join, rows)]
    (folder / "iris.csv").write_text("\n".join(lines) + "\n")
    return folder / "iris.csv"


def main() -> int:
    figures: dict[str, Any] = {}
    planted = defaultdict(list)
    for run in (run for run in RUNS if (CASSETTES / f"{run}.json").exists()):
        with tempfile.TemporaryDirectory(prefix="claimtie-") as scratch:
            request, result = replay(run, Path(scratch))
            for kind, outcomes in (
                plant(result.draft, request, Path(scratch, "out")).items() if result.draft else ()
            ):
                planted[kind] += outcomes
        figures[run] = {
            "analyst": result.analyst,
            "status": result.status,
            "tool calls": result.tool_calls,
            "drafts": result.drafts,
            "answered": sum(bool(answer.value) for answer in result.answers),
            "not measured": sum(not answer.value for answer in result.answers),
            "problems left": len(result.problems),
        }
    figures["inventions"] = {
        kind: {"planted": len(each), "refused": sum(each)} for kind, each in planted.items()
    }
    save_figures("research", figures)
    print(json.dumps(figures, indent=1))
    return int(not all(map(all, planted.values())))


if __name__ == "__main__":
    sys.exit(main())
