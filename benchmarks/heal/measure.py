"""Judges a healing from the files alone: as published, as tampered with, and as healed."""

import re
import shutil
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.field.projects import FieldProject
from benchmarks.field.tamper import tamper
from claimtie.graph.heal import run_heal
from claimtie.schema.heal import HealOptions

DIGITS = re.compile(rb"\d+(?:[.,]\d+)*")


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    remarks: list[str] = field(default_factory=list)

    def note(self, outcome: str, remark: str) -> None:
        self.counts[outcome] += 1
        self.remarks.append(f"{outcome}: {remark}")


def measure(published: Path, project: FieldProject, seed: int) -> Tally:
    with TemporaryDirectory(prefix="claimtie-heal-") as scratch:
        root = Path(shutil.copytree(published, Path(scratch, "project")))
        changes = tamper(root, project.numbers, Random(f"{project.name} {seed}"))
        files = {label.file for label in project.numbers}
        tampered = {file: _digits(root / file) for file in files}
        options = HealOptions(
            paper=Path(project.paper), reviewers=["none"], out=Path(scratch, "out"), apply=True
        )
        healing = run_heal(root, options)
        again = run_heal(root, options)
        true = {file: _digits(published / file) for file in files}
        healed = {file: _digits(root / file) for file in files}
    tally = Tally()
    tainted = {file for finding in healing.before.report.findings for file in finding.taints}
    marks = [edit for edit in healing.edits if edit.kind == "mark"]
    for change in changes:
        file, line = change.true.file, change.true.line
        row = zip(true[file][line - 1], tampered[file][line - 1], healed[file][line - 1], strict=True)
        right, false, now = next(three for three in row if three[0] != three[1])
        remark = f"{file}:{line} {right} was {change.kind} to {false} and is {now}"
        clean = not tainted.issuperset(change.true.source) or not change.true.source
        tally.counts.update({"tampered": 1, "untainted": int(clean), "restored": int(clean and now == right)})
        if now not in (right, false):
            tally.note("wrong_values", remark)
        elif now == false and clean:
            marked = any((m.place.file, m.place.line) == (file, line) and false in m.before for m in marks)
            tally.note("marked" if marked else "missed", remark)
    untouched = [
        one for one in project.numbers if one.label == "match" and one not in [c.true for c in changes]
    ]
    for label in untouched:
        before, after = (version[label.file][label.line - 1] for version in (tampered, healed))
        digits = _digits_of(label.text.encode())[0]
        tally.counts["true_numbers"] += 1
        if after.count(digits) < before.count(digits):
            tally.note("true_changed", f"{label.file}:{label.line} {label.text}")
        elif not tainted.intersection(label.source) and any(
            (m.place.file, m.place.line) == (label.file, label.line)
            and digits in _digits_of(m.before.encode())
            for m in marks
        ):
            tally.note("true_marked", f"{label.file}:{label.line} {label.text}")
    planted = {(change.false.file, change.false.line, change.false.text.lstrip("+-−")) for change in changes}
    for edit in healing.edits:
        printed = edit.place.file, edit.place.line, edit.before.lstrip("+-−")
        if edit.kind == "correction" and printed not in planted:
            tally.note("other_corrections", f"{edit.place} {edit.before} to {edit.after}: {edit.place.quote}")
    for edit in again.edits:
        tally.note("second_heal_edits", f"{edit.place} {edit.before} to {edit.after}")
    return tally


def _digits(path: Path) -> list[list[str]]:
    return [_digits_of(line) for line in path.read_bytes().split(b"\n")]


def _digits_of(line: bytes) -> list[str]:
    return [digits.decode() for digits in DIGITS.findall(line)]
