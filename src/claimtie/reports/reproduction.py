"""A reproduction's files: the JSON report, the same in Markdown, and each entry's configuration."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from claimtie.reports.text import counted, markdown_table, markdown_text, one_line
from claimtie.schema.reproduce import (
    Assumption,
    Effect,
    Entry,
    Method,
    PaperSpan,
    Quote,
    Reproduction,
    Result,
)
from claimtie.store.atomic import write_atomic

REPORT_NAME = "REPRODUCTION.json"
SHOWN_EFFECTS = 3


def write_spans(folder: Path, spans: Sequence[PaperSpan]) -> None:
    write_atomic(folder / "spans.jsonl", "".join(f"{span.model_dump_json()}\n" for span in spans))


def write_reproduction(folder: Path, report: Reproduction) -> None:
    for number, entry in enumerate(report.entries, 1):
        text = entry.configuration.model_dump_json(indent=2)
        write_atomic(folder / f"configuration-{number}.json", text + "\n")
    write_atomic(folder / "REPRODUCTION.md", "\n\n".join(_markdown(report)) + "\n")
    write_atomic(folder / REPORT_NAME, report.model_dump_json(indent=2) + "\n")


def summary(report: Reproduction) -> str:
    """The terminal's lines."""
    lines = []
    for entry in report.entries:
        lines += [one_line(_title(entry)), *(f"  {one_line(line)}" for line in _findings(entry)), ""]
    return "\n".join([*lines, *map(one_line, _footnotes(report))])


def figure(result: Result, metric: str) -> str:
    spread = f" ± {result.deviations[metric]:.2g}" if result.deviations else ""
    return f"{result.means[metric]:.4g}{spread}"


def cost(report: Reproduction) -> str:
    tokens = report.usage.input_tokens + report.usage.output_tokens
    if report.usage.cost is None:
        return f"{'about ' * report.usage.estimated}{counted(tokens, 'token')}, price unknown"
    return f"${report.usage.cost:.2f}"


def _title(entry: Entry) -> str:
    return f"{entry.configuration.name} on {entry.configuration.benchmark or 'no benchmark'}: {entry.status}"


def _findings(entry: Entry) -> Iterator[str]:
    for check in entry.failures:
        yield f"Failed in {' or '.join(check.slots)} ({check.stage}, {check.name}): {check.detail}"
        if check.records:
            yield f"Records involved: {', '.join(check.records)}"
    if entry.result:
        yield from _result(entry, entry.result)
    if entry.data and entry.data.is_reference is False:
        yield "The data differ from the benchmark's reference copy, so the result compares with no other."
    if entry.slots:
        yield "Slots: " + ", ".join(f"{slot} {status}" for slot, status in entry.slots.items())
    records = entry.configuration.assumptions
    if records:
        assumed = sum(record.basis != "stated" for record in records)
        yield f"{counted(len(records), 'record')}, {assumed} of them not stated by a paper."
    for basis, label in (
        ("contradiction", "The paper contradicts itself on"),
        ("unverified", "Unverified quotes"),
    ):
        if names := [record.name for record in records if record.basis == basis]:
            yield f"{label}: {', '.join(names)}"
    for repair in entry.repairs:
        yield f"Repair after {repair.failed[0].name}: {'; '.join(repair.changes) or 'none was found'}"


def _result(entry: Entry, result: Result) -> Iterator[str]:
    seeds = sum(trial.assumption is None for trial in entry.trials)
    ours = f"{result.metric} {figure(result, result.metric)} over {counted(seeds, 'seed')}"
    if reported := entry.configuration.reported:
        gap = "" if result.gap is None else f"{result.gap:+.1%}, "
        yield f"{ours}; the paper reports {reported.value:g} ({gap}{result.agreement})"
    else:
        yield f"{ours}; there is no reported number to compare with"
    if result.agreement in ("better", "worse"):
        closing = [
            f"{e.assumption} = {_shown(e.value)} ({e.result:.4g})" for e in result.ranking if e.closes_gap
        ]
        yield (
            f"The gap closes with: {'; '.join(closing)}"
            if closing
            else "No alternative tried closes the gap."
        )
    if largest := result.ranking[:SHOWN_EFFECTS]:
        yield "Largest effects: " + "; ".join(
            f"{e.assumption} = {_shown(e.value)} ({e.shift:+.3g})" for e in largest
        )


def _footnotes(report: Reproduction) -> Iterator[str]:
    if report.reproducer:
        yield f"Read by {report.reproducer}; {cost(report)}."
    yield from (f"Note: {notice}" for notice in report.notices)
    if report.awaiting:
        yield f"Not finished: {report.awaiting}"


def _markdown(report: Reproduction) -> Iterator[str]:
    yield f"# Reproduction of {markdown_text(report.source)}"
    yield from map(markdown_text, _footnotes(report))
    for entry in report.entries:
        yield f"## {markdown_text(_title(entry))}"
        yield "\n".join(f"- {markdown_text(line)}" for line in _findings(entry))
        yield from _details(entry)
    for method in report.methods:
        yield from _analysis(method)


def _details(entry: Entry) -> Iterator[str]:
    configuration = entry.configuration
    if result := entry.result:
        yield markdown_table(list(result.means), [[figure(result, metric) for metric in result.means]])
    if result and result.ranking:
        yield "### Assumptions by their effect"
        rows = [
            [e.assumption, _shown(e.value), f"{e.result:.4g}", f"{e.shift:+.3g}", _remark(e)]
            for e in result.ranking
        ]
        yield markdown_table(["Assumption", "Alternative", result.metric, "Shift", "Note"], rows)
    for trial in entry.trials:
        if trial.error:
            yield markdown_text(f"{trial.assumption} = {_shown(trial.value)} did not run: {trial.error}")
    yield "### Components"
    bound = [[slot, one.component or "none", one.reason] for slot, one in configuration.bindings.items()]
    yield markdown_table(["Slot", "Component", "Reason"], bound)
    yield "### Assumption records"
    yield markdown_table(
        ["Record", "Value", "Basis", "Evidence", "Justification"], map(_record, configuration.assumptions)
    )
    yield "### Checks"
    checks = [[one.stage, one.name, "passed" if one.passed else "FAILED", one.detail] for one in entry.checks]
    yield markdown_table(["Stage", "Check", "Outcome", "Detail"], checks)


def _analysis(method: Method) -> Iterator[str]:
    yield f"## What the paper says of {markdown_text(method.name)}"
    facts = {
        "task": [method.task],
        "data": [method.data],
        "model": [method.model],
        "setting": method.settings,
    }
    facts |= {"result": method.results, "contradiction": method.contradictions}
    rows = [[kind, fact.about, _quoted(fact.evidence)] for kind, some in facts.items() for fact in some]
    yield markdown_table(
        ["Kind", "Statement", "Evidence"], rows + [["left open", text, ""] for text in method.left_open]
    )


def _remark(effect: Effect) -> str:
    return "closes the gap" if effect.closes_gap else "within seed noise" if effect.within_noise else ""


def _record(record: Assumption) -> list[str]:
    return [record.name, _shown(record.value), record.basis, _quoted(record.evidence), record.justification]


def _quoted(quotes: Sequence[Quote]) -> str:
    return "; ".join(f"“{quote.text}” ({quote.place or 'NOT FOUND'})" for quote in quotes) or "none"


def _shown(value: object) -> str:
    return one_line(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False), 120)
