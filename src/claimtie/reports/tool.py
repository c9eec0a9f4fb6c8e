"""A tool on one screen: what it is, what was found, and its code or diff."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from claimtie.readers.signature import source_diff, source_texts
from claimtie.reports.text import counted, one_line, printable
from claimtie.schema.tool import LAYERS, SOURCE, Decision, Listing, Tool, ToolFinding, ToolReport, ToolReview

COLOURS = {"fail": "bold red", "warn": "yellow", "note": "dim"}
PROOF_LINES = 8


def short(digest: str) -> str:
    return digest.removeprefix("sha256:")[:12]


def report_screen(report: ToolReport) -> Group:
    against = f", against {short(report.against)}" if report.against else ""
    fates = Counter(mutant.outcome for mutant in report.mutants)
    grid = Table.grid(padding=(0, 2))
    grid.add_row("Gates", Text("  ").join(_layers(report)))
    grid.add_row("Tests", str(report.tests))
    grid.add_row("Mutants", ", ".join(f"{count} {fate}" for fate, count in fates.most_common()) or "none run")
    grid.add_row("Review", Text(printable(_review(report.review))))
    for review in report.earlier_reviews:
        objections = [f"{each.rule}: {each.message}" for each in review.findings if each.severity == "fail"]
        lines = [one_line(line, 400) for line in (_review(review), *objections)]
        grid.add_row("Earlier", Text("\n".join(lines), COLOURS["fail"] if objections else ""))
    findings = sorted([*report.findings, *report.review.findings], key=lambda f: f.severity != "fail")
    heading = Text.assemble(_verdict(report), f"  {printable(report.name)} {short(report.hash)}{against}")
    return Group(heading, grid, *map(_finding, findings))


def tool_screen(
    tool: Tool, old: Tool | None, report: ToolReport | None, decisions: Sequence[Decision], with_tests: bool
) -> Group:
    """The findings come last, so that they are what stands above the prompt."""
    parts: list[RenderableType] = []
    if old and old.hash != tool.hash:
        parts += [Rule(f"changes from {short(old.hash)}"), _code(source_diff(old, tool), "diff")]
    else:
        for file, text in source_texts(tool).items():
            parts += [Rule(file), _code(text, "python")] if with_tests or file == SOURCE else []
    parts.append(Rule(Text(f"{printable(tool.name)}: {tool.status}")))
    parts.append(Text(printable(f"{tool.hash}\nFiles: {', '.join(sorted(tool.files))}"), "dim"))
    for each in decisions:
        signed = ", with a signature" if each.signature else ""
        parts.append(
            Text(one_line(f"{each.when} {each.action} {short(each.hash)} by {each.who}{signed}: {each.why}"))
        )
    if report:
        parts.append(report_screen(report))
    elif tool.status == "shipped":
        parts.append(Text("It passed the gates when this version of claimtie was built."))
    else:
        parts.append(Text("These bytes have not been checked on this machine: run `claimtie tool check`."))
    return Group(*parts)


def list_screen(tools: Sequence[Listing]) -> Table:
    table = Table("Name", "Status", "Hash", "What it does", box=None, pad_edge=False)
    for column in table.columns[:3]:
        column.no_wrap = True
    for tool in tools:
        table.add_row(
            *map(Text, (printable(tool.name), tool.status, short(tool.hash), one_line(tool.summary, 110)))
        )
    return table


def _verdict(report: ToolReport) -> Text:
    if report.failures:
        return Text("STOPPED", "bold red")
    if report.review.status in ("INCOMPLETE", "AWAITING_REPLY"):
        return Text("INCOMPLETE", "bold yellow")
    return Text("PASSED", "bold green")


def _layers(report: ToolReport) -> Iterator[Text]:
    failed = {finding.layer for finding in report.failures}
    for layer in LAYERS:
        if layer != "review" and (layer != "regression" or report.against):
            state = "FAIL" if layer in failed else "ok" if layer in report.layers_run else "not run"
            yield Text(f"{layer} {state}", {"FAIL": "bold red", "ok": "green"}.get(state, "dim"))


def _review(review: ToolReview) -> str:
    if review.reviewer is None:
        return f"none: {review.reason}"
    marks = [
        review.source or "",
        "provisional" * review.provisional,
        "not independent" * (not review.independent),
    ]
    tests = f"{review.known_answers_passed} of {counted(review.known_answers, 'known-answer test')} pass"
    return (
        f"{review.status} by {review.reviewer} ({', '.join(filter(None, marks))}); {review.reason or tests}"
    )


def _finding(finding: ToolFinding) -> RenderableType:
    places = "".join(f" {place}" for place in finding.locations[:1])
    lines = [
        f"| {place.quote}" for place in finding.locations[:1] if place.quote
    ] + finding.proof.splitlines()
    more = [f"and {len(lines) - PROOF_LINES} more lines: see --json"] if len(lines) > PROOF_LINES else []
    details = [Text(one_line(line, 400), "dim") for line in (*lines[:PROOF_LINES], *more)]
    heading = Text.assemble(
        "\n", (finding.severity.upper(), COLOURS[finding.severity]), printable(f" {finding.rule}{places}")
    )
    return Group(heading, Padding.indent(Group(Text(printable(finding.message)), *details), 2))


def _code(text: str, language: str) -> Syntax:
    """Long lines wrap, so that nothing can hide past the edge of the screen."""
    return Syntax(
        printable(text).rstrip(),
        language,
        theme="ansi_dark",
        line_numbers=language == "python",
        word_wrap=True,
    )
