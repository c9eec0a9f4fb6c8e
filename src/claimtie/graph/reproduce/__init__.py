"""ingest -> analyze -> map -> implement -> verify -> report.

A failed check goes to repair, and back to implement. A configuration starts at implement.
"""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from langgraph.graph import END, START, StateGraph

from claimtie import providers, sandbox
from claimtie.agents.reproducer import ROLE
from claimtie.graph.checkpoints import checkpointed
from claimtie.graph.reproduce.stages import AwaitingPerson, Stages, State
from claimtie.reports.leaderboard import write_leaderboard
from claimtie.reports.reproduction import write_reproduction
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.model import AwaitingReply
from claimtie.schema.reproduce import Configuration, Entry, ReproduceOptions, Reproduction
from claimtie.store.hashes import hash_file, short_hash
from claimtie.store.versioned import load
from claimtie.toolkit.bench import Bench
from claimtie.toolkit.workspace import Workspace

CONFIGURATION_SUFFIXES = (".toml", ".json")
# An unfinished run goes on where it was when only these change.
RESUMABLE: dict[str, Any] = {"timeout": True, "memory": True, "reviewer": True, "models": {"max_cost"}}


def reproduce(
    source: Path,
    options: ReproduceOptions,
    progress: Callable[[str], None] = lambda step: None,
    workspace: Workspace | None = None,
) -> tuple[Reproduction, Path]:
    """Reproduce a paper, or run a configuration. Returns the report and the folder that holds it."""
    if not source.is_file():
        raise ClaimtieError(f"{source} is not a file: name a paper, or a .toml or .json configuration")
    report = Reproduction(source=source.name, source_hash=hash_file(source))
    if source.suffix.lower() in CONFIGURATION_SUFFIXES:
        report.entries = [Entry(configuration=_configuration(source, options))]
    elif not (options.reproducer or options.models.replay):
        raise ClaimtieError("a paper needs a model: add --reproducer manual, codex, claude or PROVIDER/MODEL")
    question = [report.source_hash, options.methods, options.benchmark]
    folder = _folder(source, question, options)
    bench = Bench(
        workspace or Workspace(options.workspace),
        report.entries[0].configuration.domain if report.entries else options.domain,
        options.data.resolve(),
        folder,
        sandbox.Limits(seconds=options.timeout, memory_mib=options.memory),
        options.python,
    )
    if options.benchmark:
        bench.benchmark(options.benchmark)
    sandbox.backend()
    with providers.session(options.models) as session:
        model = None if report.entries else providers.open_model(options.reproducer, session, ROLE)
        stages = Stages(source, question, options, bench, session, model, progress)
        key = [question, str(folder), bench.stamp(), options.model_dump(mode="json", exclude=RESUMABLE)]
        with checkpointed(_graph(stages), "reproduce", key) as run:
            try:
                report = run.advance({"report": report, "spans": []}, stages.same_paper)["report"]
            except (AwaitingReply, AwaitingPerson) as pause:
                report = run.snapshot.values["report"].model_copy(update={"awaiting": str(pause)})
                write_reproduction(folder, report)
    write_leaderboard(folder.parent, bench.domain.benchmarks)
    return report, folder


def _folder(source: Path, question: object, options: ReproduceOptions) -> Path:
    """Another model or other data makes another entry, and replaces none."""
    name = re.sub(r"\W+", "-", source.stem)[:60]
    run = [question, options.reproducer, str(options.data.resolve())]
    return options.out.resolve() / f"{name}-{short_hash(run, 6)}"


def _configuration(source: Path, options: ReproduceOptions) -> Configuration:
    if options.methods or options.benchmark:
        raise ClaimtieError("--method and --benchmark are for a paper: a configuration names its own")
    return load(source, Configuration)


def _graph(stages: Stages) -> StateGraph[State]:
    graph = StateGraph(State)
    for stage in (stages.ingest, stages.analyze, stages.map, stages.wait, stages.report):
        graph.add_node(stage.__name__, stages.timed(stage))
    for step in (stages.implement, stages.verify, stages.repair, stages.measure):
        graph.add_node(step.__name__, stages.on_entry(step))
        graph.add_conditional_edges(step.__name__, stages.next_step)
    graph.add_conditional_edges(START, lambda state: "implement" if state["report"].entries else "ingest")
    graph.add_edge("ingest", "analyze")
    graph.add_edge("analyze", "map")
    graph.add_conditional_edges("map", stages.next_step)
    graph.add_edge("wait", "implement")
    graph.add_edge("report", END)
    return graph
