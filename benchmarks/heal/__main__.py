"""python -m benchmarks.heal --clones DIR"""

import tempfile
from collections import Counter
from pathlib import Path

import cyclopts

from benchmarks.field.projects import FieldSet
from benchmarks.figures import save_figures
from benchmarks.heal.measure import measure

COUNTS = {
    "tampered": "tampered numbers",
    "untainted": "with an untainted source",
    "restored": "restored",
    "marked": "marked instead",
    "missed": "left unmarked",
    "wrong_values": "wrong values written",
    "true_numbers": "labelled true numbers",
    "true_changed": "true numbers changed",
    "true_marked": "true untainted numbers marked",
    "other_corrections": "corrections of untampered numbers",
    "second_heal_edits": "edits by a second heal",
}


def main(
    *, clones: Path, set: str = "tuned", seed: int = 0, only: str | None = None, remarks: bool = False
) -> None:
    """Tamper with each labelled paper, heal it twice, and compare.

    Parameters
    ----------
    clones
        A folder for the projects' repositories, each named OWNER+NAME. Missing ones are cloned.
    set
        The name or folder of a labelled set.
    seed
        Picks the numbers to tamper with. Only seed 0 of the whole tuned set is saved.
    only
        Take only the projects whose names hold this.
    remarks
        List each number that was not restored, and each other correction.
    """
    field_set = FieldSet.load(set)
    projects = [
        project
        for project in field_set.projects
        if (only or "") in project.name and any(label.label == "match" for label in project.numbers)
    ]
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory(prefix="claimtie-field-") as work:
        for project in projects:
            tally = measure(field_set.checkout(project, clones, Path(work)), project, seed)
            total += tally.counts
            print(
                f"{project.name}: {tally.counts['restored']} of {tally.counts['untainted']} restored",
                flush=True,
            )
            for remark in tally.remarks if remarks else ():
                print(f"  {remark}")
    figures: dict[str, object] = {
        "projects": len(projects),
        **{label: total[key] for key, label in COUNTS.items()},
    }
    figures["share restored"] = round(total["restored"] / max(total["untainted"], 1), 4)
    print(*(f"{label}: {value}" for label, value in figures.items()), sep="\n")
    if (set, seed, only) == ("tuned", 0, None):
        save_figures("heal", figures)


if __name__ == "__main__":
    cyclopts.run(main)
