"""The analyst measures with trusted tools, and then drafts a report from what they returned."""

from collections.abc import Sequence
from pathlib import Path

from claimtie import prompts
from claimtie.agents.analyst.bench import Bench
from claimtie.agents.loop import Outcome, Tool, ask
from claimtie.gates.draft.citations import read_paper
from claimtie.gates.draft.figures import drawn
from claimtie.gates.draft.recorded import Recorded
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.model import Model
from claimtie.schema.research import Analysis, Draft, Problem, ResearchRequest
from claimtie.store.secrets import mask

ROLE = "analyst"
MAX_TURNS = 12
MAX_EXCERPTS = 20
MAX_PROBLEMS = 30  # shown at a time; a weak model's draft can have hundreds
MAX_OUTPUT_CHARS = 6000  # of one call, in the drafting prompt
EXACT_DIGITS = 17
HEADING_BYTES = 600
TABLES = (".csv", ".tsv")


def analyse(model: Model, bench: Bench, failures: Sequence[str], round_number: int) -> Outcome[Analysis]:
    request = bench.request
    prompt = prompts.render(
        "analyst",
        request=request,
        inputs={name: _glimpse(Path(path)) for name, path in request.inputs.items()},
        failures=failures,
    )
    key = _key(request, "analyse", round_number)
    return ask(model, ROLE, prompt, Analysis, tools=_tools(bench), inputs=key, max_turns=MAX_TURNS)


def write_draft(
    model: Model,
    bench: Bench,
    notes: str,
    failures: Sequence[str],
    refused: Draft | None,
    problems: Sequence[Problem],
    round_number: int,
) -> Outcome[Draft]:
    entries = bench.entries()
    calls = [
        f"{e.tool} {bench.shown(e.arguments, EXACT_DIGITS)}\n"
        f"-> {bench.shown(e.error or e.output)[:MAX_OUTPUT_CHARS]}"
        for e in entries
    ]
    prompt = prompts.render(
        "analyst_draft",
        request=bench.request,
        calls="\n".join(calls),
        figures=list(drawn(Recorded(entries))),
        notes=notes,
        failures=failures,
        refused=refused and refused.model_dump_json(exclude_defaults=True),
        problems=problems[:MAX_PROBLEMS],
    )
    # Without native calls, offering tools would give up the schema that keeps a small model's reply in shape.
    tools = _tools(bench) if refused and model.traits.tools == "native" else []
    key = _key(bench.request, "draft", round_number)
    return ask(model, ROLE, prompt, Draft, tools=tools, inputs=key, max_turns=MAX_TURNS)


def _key(request: ResearchRequest, stage: str, round_number: int) -> object:
    """Holds no hash of the data: a replay runs the tools again, and its draft is validated again."""
    return [request.wording, sorted(request.inputs), stage, round_number]


def _tools(bench: Bench) -> list[Tool]:
    files = {key: Path(paper.file) for key, paper in bench.request.papers.items() if paper.file}

    def search_paper(key: str, words: list[str]) -> list[str]:
        """The passages of a supplied paper that hold a number and most of these words, with their places."""
        if key not in files:
            raise ClaimtieError(f"the supplied papers are {', '.join(files)}")
        excerpts = read_paper(files[key])
        excerpts.sort(key=lambda excerpt: -sum(word.lower() in excerpt.text.lower() for word in words))
        return [mask(f"[@{key}, {excerpt.places[0]}] {excerpt.text}") for excerpt in excerpts[:MAX_EXCERPTS]]

    return [*bench.tools(), *([Tool.of(search_paper)] if files else [])]


def _glimpse(path: Path) -> str:
    if path.is_dir():
        return "a folder"
    if path.suffix.lower() not in TABLES:
        return "a file"
    with path.open("rb") as file:
        heading = file.readline(HEADING_BYTES).decode("utf-8-sig", errors="replace")
    return f"a table that opens {mask(heading.strip())!r}"
