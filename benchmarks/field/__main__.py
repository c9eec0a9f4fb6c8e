"""python -m benchmarks.field --clones DIR"""

import shutil
import sys
import tempfile
import time
from copy import copy
from pathlib import Path
from random import Random
from statistics import median

from cyclopts import run

import claimtie
from benchmarks.field.baseline import occurs_anywhere
from benchmarks.field.projects import FieldProject, FieldSet
from benchmarks.field.scoring import Scores
from benchmarks.field.tamper import Tampered, tamper
from benchmarks.figures import save_figures
from claimtie.agents.executor import collect
from claimtie.gates.provenance import trace
from claimtie.readers.folder import Folder
from claimtie.readers.manuscript import read_manuscript
from claimtie.readers.project import Project

WORK = Path(tempfile.gettempdir(), "field-projects")


def main(
    *,
    clones: Path,
    labels: str = "tuned",
    work: Path = WORK,
    seeds: int = 5,
    misses: bool = False,
    save: bool = False,
) -> None:
    """Score claimtie and the occurs-anywhere rule on labelled public projects.

    Parameters
    ----------
    clones
        A folder for the repositories, each named OWNER+NAME. A missing one is cloned.
    labels
        tuned, blind, or the path of a folder laid out like them.
    work
        Where the projects are copied to.
    seeds
        How many times each paper is tampered with.
    misses
        List each case that claimtie got wrong.
    save
        Write the figures to benchmarks/results.
    """
    field = FieldSet.load(labels)
    ours, baseline, seconds = Scores(), Scores(), []
    for entry in field.projects:
        print(entry.name, file=sys.stderr)
        root = field.checkout(entry, clones, work)
        seconds.append(_score(entry, root, seeds, ours, baseline))
    figures = {"claimtie": ours.figures(), "occurs_anywhere": baseline.figures()}
    for name in sorted(figures["claimtie"]):
        shares = (each.get(name, {"count": 0, "of": 0, "rate": 0}) for each in figures.values())
        print(
            f"{name:18}", *(f"{s['count']:5}/{s['of']:<4}{s['rate']:7.1%}" if s["of"] else "" for s in shares)
        )
    print(
        f"The second column is the occurs-anywhere rule. Median CPU time of the gate: {median(seconds):.2f} s"
    )
    if misses:
        print(*ours.misses, sep="\n")
    if save:
        run_facts = {
            "projects": len(field.projects),
            "seeds": seeds,
            "median_cpu_seconds": round(median(seconds), 2),
        }
        save_figures(f"field_{Path(labels).name}", {**run_facts, **figures})


def _score(entry: FieldProject, root: Path, seeds: int, ours: Scores, baseline: Scores) -> float:
    """Returns the gate's CPU time, without reading."""
    with tempfile.TemporaryDirectory() as scratch:
        # A neutral name, so that the folder gives no label away.
        neutral = Path(shutil.copytree(root, Path(scratch, "project")))
        report = claimtie.audit(neutral, paper=neutral / entry.paper, out=Path(scratch, "out"))
    ours.verdict(entry, report.findings, report.next_step)
    ours.numbers(entry, report.claims)
    project = Project(root, collect(root, root / entry.paper))
    naive = occurs_anywhere(project)
    baseline.numbers(entry, naive)
    for seed in range(seeds):
        changed, changes = _tampered(project, entry, Random(f"{seed}{entry.name}"))
        if changes:
            ours.tampering(entry.name, changes, report.claims, trace(changed).claims)
            baseline.tampering(entry.name, changes, naive, occurs_anywhere(changed))
    start = time.process_time()
    trace(project)
    return time.process_time() - start


def _tampered(project: Project, entry: FieldProject, random: Random) -> tuple[Project, list[Tampered]]:
    """The same results, already read, under a falsified manuscript."""
    changed = copy(project)
    files = {
        *(project.manuscript.files if project.manuscript else ()),
        *(label.file for label in entry.numbers),
    }
    with tempfile.TemporaryDirectory() as scratch:
        for file in files:
            Path(scratch, file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(project.folder.root / file, Path(scratch, file))
        if changes := tamper(Path(scratch), entry.numbers, random):
            changed.manuscript = read_manuscript(Folder(Path(scratch)), entry.paper)
    return changed, changes


run(main)
