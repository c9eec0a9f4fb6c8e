"""Reads the cases: a TOML file holds one sound tool, and edits that make defective and correct variants."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from claimtie.schema.tool import Tool
from claimtie.toolkit.freezing import from_files


@dataclass(frozen=True)
class Variant:
    case: str
    family: str
    mode: str
    side: str
    """`defect` or `correct`."""
    description: str
    tool: Tool
    old: Tool | None

    @property
    def id(self) -> str:
        return f"{self.case}/{self.side}"


def variants() -> Iterator[Variant]:
    for path in sorted(Path(__file__).parent.glob("*.toml")):
        spec = tomllib.loads(path.read_text(encoding="utf-8"))
        for case in spec["case"]:
            old = _edited(path.stem, spec["files"], []) if case["mode"] == "change" else None
            for side in ("defect", "correct"):
                tool = _edited(path.stem, spec["files"], case[side])
                yield Variant(case["id"], case["family"], case["mode"], side, spec["description"], tool, old)


def _edited(name: str, base: dict[str, str], edits: list[dict[str, Any]]) -> Tool:
    files = dict(base)
    for edit in edits:
        if "old" not in edit:
            files[edit["file"]] = edit["new"]
        elif edit["old"] in files[edit["file"]]:
            files[edit["file"]] = files[edit["file"]].replace(edit["old"], edit["new"], 1)
        else:
            raise ValueError(f"{name}: {edit['file']} does not hold {edit['old']!r}")
    return from_files(name, {file: text.encode() for file, text in files.items()})
