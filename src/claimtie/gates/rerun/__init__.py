"""Runs the experiment again and compares what it writes with what the project ships."""

import re
import shlex
from collections.abc import Callable, Mapping
from statistics import fmean

from claimtie import sandbox
from claimtie.gates.rerun.attempt import MOUNT, attempt
from claimtie.gates.rerun.compare import Difference, compare
from claimtie.gates.rerun.entry_point import EntryPoint, entry_point
from claimtie.readers.project import Project
from claimtie.schema.claim import Claim
from claimtie.schema.finding import Finding, Location
from claimtie.schema.run import Rerun, RerunOptions
from claimtie.store.secrets import mask

MOST_RUNS = 3  # the fewest that give a usable spread
PLACES_SHOWN = 10
FRAME = re.compile(rf'File "{MOUNT}/([^"]+)", line (\d+).*\n\s*(.*)')


def rerun(
    project: Project,
    claims: list[Claim],
    writers: Mapping[str, list[Location]],
    options: RerunOptions,
    progress: Callable[[str], None],
) -> tuple[Rerun, list[Finding]]:
    entry = entry_point(options.command, project.inventory, writers)
    if entry is None:
        return Rerun(status="BLOCKED", reason="no entry point is evident: name one with --command"), []
    shipped = [*project.inventory.results, *project.inventory.logs]
    runs: list[dict[str, dict[str, float]]] = []
    pairs: list[Difference] = []
    while not runs or (len(runs) < MOST_RUNS and any(pair.beyond_noise for pair in pairs)):
        progress(f"Running {shlex.join(entry.command)} in the sandbox (run {len(runs) + 1})")
        result = attempt(project.folder.root, shipped, entry, options)
        if not result.outcome.ok:
            return _unfinished(entry, result.outcome, options, project)
        runs.append(result.values)
        pairs = compare(project.evidence, runs)
    return _judged(entry, runs, pairs, claims)


def _judged(
    entry: EntryPoint, runs: list[dict[str, dict[str, float]]], pairs: list[Difference], claims: list[Claim]
) -> tuple[Rerun, list[Finding]]:
    files = sorted({pair.shipped.file for pair in pairs})
    differences = sorted((pair for pair in pairs if pair.beyond_noise), key=lambda pair: -pair.relative)
    covered = [claim for claim in claims if claim.sources and claim.sources[0].file in files]
    lost = [
        claim
        for claim in covered
        if not (best := claim.sources[0]).derivation and best.locator not in runs[0].get(best.file, {})
    ]
    findings = [
        *([_differs(differences, covered)] if differences else []),
        *([_not_made(lost)] if lost else []),
    ]
    record = Rerun(
        status="DIFFERS" if findings else "REPRODUCED" if pairs else "BLOCKED",
        reason=f"{len(pairs) - len(differences)} of {len(pairs)} values came out again in {', '.join(files)}"
        if pairs
        else "the command finished, but made none of the shipped results again",
        command=entry.command,
        runs=len(runs),
        files=files,
        compared=len(pairs),
        differing=len(differences),
    )
    if claims and pairs:
        record.reason += f", the source of {len(covered)} of {len(claims)} claims"
    return record, findings


def _differs(differences: list[Difference], claims: list[Claim]) -> Finding:
    by_place = {(pair.shipped.file, pair.shipped.locator): pair for pair in differences}
    touched = [
        (claim, pair)
        for claim in claims
        if (pair := by_place.get((claim.sources[0].file, claim.sources[0].locator)))
    ]
    proved = [pair for _, pair in touched if pair.proved]
    worst = (proved or differences)[0]
    stored = [
        Location(
            file=pair.shipped.file,
            line=pair.shipped.line,
            role="stored value",
            quote=f"{pair.shipped.locator} = {pair.shipped.value:g}; the rerun gives {fmean(pair.fresh):.4g}",
        )
        for pair in differences[:PLACES_SHOWN]
    ]
    return Finding(
        rule="rerun-differs",
        check="C",
        severity="fail" if proved else "warn",
        origin="run",
        message=f"The code does not give the shipped results: {worst.shipped.locator} is stored as "
        f"{worst.shipped.value:g}, and {len(worst.fresh)} reruns give {fmean(worst.fresh):.4g}.",
        locations=[*(claim.location for claim, _ in touched), *stored],
        claims=[claim.id for claim, _ in touched],
        taints=sorted({pair.shipped.file for pair in differences}),
        remedy="Report what the code gives, or ship the command that made these results.",
        next_step="rerun",
    )


def _not_made(claims: list[Claim]) -> Finding:
    source = claims[0].sources[0]
    return Finding(
        rule="rerun-differs",
        check="C",
        severity="warn",
        origin="run",
        message=f"The rerun wrote {source.file} without {source.locator}, which the paper reports.",
        locations=[claim.location for claim in claims],
        claims=[claim.id for claim in claims],
        remedy="Ship the code that makes this value, or name its command with --command.",
    )


def _unfinished(
    entry: EntryPoint, outcome: sandbox.Outcome, options: RerunOptions, project: Project
) -> tuple[Rerun, list[Finding]]:
    if outcome.stopped == "time":
        reason = f"still running after {options.seconds:g} s; --timeout allows longer"
        return Rerun(status="TIMEOUT", reason=reason, command=entry.command, runs=1), []
    cause = mask(outcome.cause)[:300]
    frames = [
        Location(file=file.removeprefix("./"), line=int(line), role="fails here", quote=code)
        for file, line, code in FRAME.findall(outcome.stderr)
    ]
    finding = Finding(
        rule="rerun-blocked",
        check="C",
        severity="warn",
        origin="run",
        message=f"`{shlex.join(entry.command)}` does not run: {cause}",
        locations=[frame for frame in frames if frame.file in project.inventory.code][-1:],
        remedy="Fix the code, or name an interpreter that has its packages with --python.",
    )
    return Rerun(status="BLOCKED", reason=cause, command=entry.command, runs=1), [finding]
