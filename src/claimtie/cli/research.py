"""claimtie research"""

from pathlib import Path
from typing import Literal

from claimtie import providers
from claimtie.cli.console import complain, progress, show, show_json
from claimtie.graph.research import run_research
from claimtie.readers.request import read_request
from claimtie.reports.text import counted, one_line
from claimtie.schema.model import Effort, ModelOptions
from claimtie.schema.research import ResearchOptions, ResearchResult
from claimtie.store.versioned import validating

EXIT_CODES = {"COMPLETE": 0, "BLOCKED": 1, "AWAITING_REPLY": 3, "AWAITING_PROMOTION": 3}
SHOWN_PROBLEMS = 10


def research(
    request: str,
    /,
    *,
    analyst: str | None = None,
    data: list[str] | None = None,
    tools: list[str] | None = None,
    out: Path | None = None,
    format: Literal["md", "tex"] = "md",
    json: bool = False,
    workspace: Path = Path(),
    coder: str | None = None,
    reviewer: str | None = None,
    candidates: bool = False,
    max_calls: int = 60,
    max_drafts: int = 3,
    max_cost: float | None = None,
    effort: Effort | None = None,
    record: Path | None = None,
    replay: Path | None = None,
) -> int:
    """Answer a request with trusted tools only. Exits 1 if no draft passes, and 3 while it waits.

    Parameters
    ----------
    request
        A question, a request file (TOML or text), or the name of a ready request, such as cygx1.
    analyst
        auto, manual, codex, claude or PROVIDER/MODEL.
    data
        An input file or folder, as PATH or NAME=PATH. It takes the place of a download of that name.
    tools
        A pattern for the tools to offer, such as 'ixpe_*'. By default the request's, or all.
    out
        The folder for the report, figures and ledger. By default research/NAME.
    format
        Markdown or LaTeX.
    json
        Print only the result, as JSON.
    workspace
        The folder that holds toolkit/ and trusted_toolkit/.
    coder
        The model that writes a missing tool. Without one, what needs it is not measured.
    reviewer
        The model that reviews a new tool.
    candidates
        Use a new tool once it passes the gates, and mark its results provisional.
    max_calls
        The most tool calls.
    max_drafts
        The most drafts.
    max_cost
        The most to spend on models, in US dollars.
    effort
        The models' reasoning effort. By default high.
    record
        Record the models' replies in this cassette.
    replay
        Replay them from this cassette. The tools and the validator run again.
    """
    name, asked = read_request(request, data or (), tools or ())
    with validating():
        models = ModelOptions(record=record, replay=replay, max_cost=max_cost, effort=effort)
        options = ResearchOptions(
            out=(out or Path("research", name)).resolve(),
            workspace=workspace.resolve(),
            analyst=analyst,
            coder=None if coder == "none" else coder,
            reviewer=None if reviewer == "none" else reviewer,
            format=format,
            candidates=candidates,
            max_calls=max_calls,
            max_drafts=max_drafts,
        )
    with providers.session(models) as session, progress() as step:
        result = run_research(asked, options, session, step)
    for notice in session.notices:
        complain(notice)
    if json:
        show_json(result)
    else:
        show("\n".join(one_line(line) for line in _summary(result)))
    return EXIT_CODES[result.status]


def _summary(result: ResearchResult) -> list[str]:
    lines = [f"{result.status}. {result.reason}"]
    if result.report is None:
        return lines
    lines += [f"- {a.quantity}: {a.value or f'not measured ({a.reason})'}" for a in result.answers]
    lines += [f"Warning: {warning}" for warning in result.warnings]
    lines += [f"Failed: {failure}" for failure in result.failures]
    lines += [f"{'Refused' if p.blocking else 'Note'}: {p}" for p in result.problems[:SHOWN_PROBLEMS]]
    effort = f"{counted(result.tool_calls, 'tool call')} and {counted(result.drafts, 'draft')}"
    author = f" by {result.analyst} ({result.source})" if result.analyst else ""
    return [*lines, "", f"{effort}{author}. Report: {result.report}"]
