"""The table across all the reproductions in one folder."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from claimtie.reports.reproduction import REPORT_NAME, cost, figure
from claimtie.reports.text import markdown_table, markdown_text
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.reproduce import Benchmark, Entry, Reproduction, Result
from claimtie.store.atomic import write_atomic
from claimtie.store.locks import locked
from claimtie.store.versioned import load

Row = tuple[str, Entry, Result]


def write_leaderboard(out: Path, benchmarks: Mapping[str, Benchmark]) -> None:
    path = out / "LEADERBOARD.md"
    with locked(path):
        reports, unread = {}, []
        for file in sorted(out.glob(f"*/{REPORT_NAME}")):
            try:
                reports[file.parent.name] = load(file, Reproduction)
            except ClaimtieError as error:
                unread.append(markdown_text(f"Left out: {error}"))
        parts = ["# Leaderboard", *_rankings(reports, benchmarks), *_runs(reports), *unread]
        write_atomic(path, "\n\n".join(parts) + "\n")


def _rankings(reports: Mapping[str, Reproduction], benchmarks: Mapping[str, Benchmark]) -> Iterator[str]:
    """Entries share a table only if they ran on the same arrays."""
    groups: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for folder, report in reports.items():
        for entry in report.entries:
            name = entry.configuration.benchmark
            if entry.result and entry.data and name and name in benchmarks:
                groups[name, entry.data.fingerprint].append((folder, entry, entry.result))
    for (name, fingerprint), rows in sorted(groups.items(), key=lambda group: group[0]):
        benchmark = benchmarks[name]
        other = benchmark.fingerprint not in (None, fingerprint)
        yield f"## {name}, data {markdown_text(fingerprint[:8])}{' (not the reference copy)' * other}"
        rows.sort(key=lambda row: row[2].means[benchmark.metrics[0]], reverse=benchmark.higher_is_better)
        header = ["Rank", "Method", "Run", *benchmark.metrics, "Reported", "Seconds"]
        yield markdown_table(header, [[rank, *_row(row, benchmark)] for rank, row in enumerate(rows, 1)])


def _row(row: Row, benchmark: Benchmark) -> list[str]:
    folder, entry, result = row
    reported = entry.configuration.reported
    claimed = f"{reported.metric} {reported.value:g}" if reported else ""
    figures = [figure(result, metric) for metric in benchmark.metrics]
    return [entry.configuration.name, folder, *figures, claimed, f"{entry.seconds:.0f}"]


def _runs(reports: Mapping[str, Reproduction]) -> Iterator[str]:
    yield "## Runs"
    rows = []
    for folder, report in reports.items():
        ran, bound = _counts(report.entries)
        done = "awaiting a person" if report.awaiting else f"{ran} of {len(report.entries)}"
        model = report.reproducer or "none"
        rows.append(
            [folder, done, f"{bound} of {len(report.entries)}", f"{report.seconds:.0f}", model, cost(report)]
        )
    yield markdown_table(["Run", "Ran", "All six slots bound", "Seconds", "Model", "Cost"], rows)
    if finished := [entry for one in reports.values() for entry in one.entries if entry.status != "pending"]:
        for label, count in zip(("Run rate", "Binding rate"), _counts(finished), strict=True):
            yield f"{label}: {count} of {len(finished)} ({count / len(finished):.0%})"


def _counts(entries: list[Entry]) -> tuple[int, int]:
    return sum(entry.status == "ran" for entry in entries), sum(entry.all_bound for entry in entries)
