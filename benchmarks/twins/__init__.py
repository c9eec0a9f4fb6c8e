"""Small projects with one planted fault, each with a clean twin. See docs/rules.md."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
SLACK = 3  # lines between a finding and the labelled place


@dataclass(frozen=True)
class Twin:
    name: str
    case: dict[str, Any]

    @property
    def defect(self) -> dict[str, str]:
        return dict(self.case["files"])

    @property
    def clean(self) -> dict[str, str]:
        files = self.defect
        for edit in self.case["clean"]:
            if "old" not in edit:
                files[edit["file"]] = edit["new"]
            elif edit["old"] in files[edit["file"]]:
                files[edit["file"]] = files[edit["file"]].replace(edit["old"], edit["new"])
            else:
                raise ValueError(f"{self.name}: {edit['file']} does not hold {edit['old']!r}")
        return files

    def is_found(self, findings: list[Any]) -> bool:
        """Whether a fail or a warn of the twin's check stands at one of its labelled places."""
        return any(
            place.file == where["file"] and _within(place.line, where.get("lines"))
            for finding in findings
            if finding.severity != "note" and finding.check == self.case["check"]
            for place in finding.locations
            for where in self.case["where"]
        )


def _within(line: int | None, lines: list[int] | None) -> bool:
    return not lines or (line is not None and lines[0] - SLACK <= line <= lines[-1] + SLACK)


def load(batch: str) -> list[Twin]:
    paths = sorted((FOLDER / batch).glob("*.toml"))
    return [Twin(f"{batch}/{path.stem}", tomllib.loads(path.read_text(encoding="utf-8"))) for path in paths]
