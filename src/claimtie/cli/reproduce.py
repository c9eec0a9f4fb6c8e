"""claimtie reproduce"""

from pathlib import Path

from claimtie.cli.console import progress, show, show_json, tell
from claimtie.schema.model import Effort, ModelOptions
from claimtie.schema.reproduce import ReproduceOptions
from claimtie.store.versioned import validating


def reproduce(
    paper: Path,
    /,
    *,
    data: Path,
    reproducer: str | None = None,
    method: list[str] | None = None,
    benchmark: str | None = None,
    out: Path = Path("reproductions"),
    seeds: int = 3,
    skip_alternatives: bool = False,
    json: bool = False,
    reviewer: str | None = None,
    workspace: Path = Path(),
    python: Path | None = None,
    timeout: float = 1800,
    memory: int = 4096,
    record: Path | None = None,
    replay: Path | None = None,
    max_cost: float | None = None,
    effort: Effort | None = None,
) -> int:
    """Turn a paper into a benchmark entry, with every assumption on record.

    Exits 0 if every method ran, 1 with a failure report, and 3 while it waits for a person.

    Parameters
    ----------
    paper
        LaTeX, Markdown, PDF or docx. Or a .toml or .json configuration, which needs no model.
    data
        The folder that holds the data set's files.
    reproducer
        The model that reads the paper: auto, manual, codex, claude or PROVIDER/MODEL.
    method
        A method of the paper, in words. Repeat it for several. By default the main one.
    benchmark
        Use only this benchmark, such as cmapss-fd001.
    out
        The folder for the leaderboard, with a subfolder for each paper.
    seeds
        How many times to train.
    skip_alternatives
        Do not rerun with each assumption's alternatives.
    json
        Print only the report, as JSON.
    reviewer
        The model that reviews a new component.
    workspace
        The folder that holds toolkit/ and trusted_toolkit/.
    python
        The interpreter for the components, such as one with PyTorch.
    timeout
        Seconds for one training.
    memory
        MiB for one training.
    record
        Record the model's replies in this cassette.
    replay
        Replay them from this cassette, with no key or network.
    max_cost
        The most to spend on models, in US dollars.
    effort
        How hard the model thinks.
    """
    from claimtie.graph.reproduce import reproduce as run
    from claimtie.reports.reproduction import summary

    with validating("a flag is out of range: "):
        options = ReproduceOptions(
            data=data,
            out=out,
            workspace=workspace,
            methods=method or [],
            benchmark=benchmark,
            reproducer=None if reproducer == "none" else reproducer,
            reviewer=None if reviewer == "none" else reviewer,
            seeds=seeds,
            alternatives=not skip_alternatives,
            python=python,
            timeout=timeout,
            memory=memory,
            models=ModelOptions(
                record=record, replay=replay, max_cost=max_cost, effort=effort, manual_dir=out
            ),
        )
    with progress() as step:
        report, folder = run(paper, options, step)
    if json:
        show_json(report)
    else:
        show(summary(report))
    tell(f"Report: {folder / 'REPRODUCTION.md'}")
    return 3 if report.awaiting else int(any(entry.status == "failed" for entry in report.entries))
