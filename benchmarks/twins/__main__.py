"""Audit every twin, with no reviewer, and count those that are told apart."""

import sys
import tempfile
from pathlib import Path

import claimtie
from benchmarks.figures import save_figures
from benchmarks.twins import FOLDER, Twin, load
from claimtie.schema.finding import Finding


def audit(files: dict[str, str]) -> list[Finding]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "project")
        for file, text in files.items():
            (root / file).parent.mkdir(parents=True, exist_ok=True)
            (root / file).write_text(text, encoding="utf-8")
        return claimtie.audit(root, out=Path(scratch, "out")).findings


def score(twins: list[Twin]) -> dict[str, object]:
    told_apart = accused = 0
    for twin in twins:
        in_defect, clean = twin.is_found(audit(twin.defect)), audit(twin.clean)
        in_clean = twin.is_found(clean)
        is_accused = in_clean or any(finding.severity == "fail" for finding in clean)
        told_apart += in_defect and not in_clean
        accused += is_accused
        if is_accused or not in_defect:
            print(f"{twin.name}: {'clean twin accused' if is_accused else 'missed'}", file=sys.stderr)
    return {"twins": len(twins), "told_apart": told_apart, "clean_accused": accused}


def main() -> None:
    batches = sys.argv[1:] or sorted({path.parent.name for path in FOLDER.glob("*/*.toml")})
    figures = {batch: score(load(batch)) for batch in batches}
    for batch, figure in figures.items():
        print(batch, figure)
    if not sys.argv[1:]:
        save_figures("twins", {**figures})


if __name__ == "__main__":
    main()
