"""The tools in the wheel: trusted_toolkit/GROUP/NAME/, pinned by hash in trusted_toolkit/GROUP/pins.json."""

import ast
from pathlib import Path

from claimtie.schema.tool import PINS, Pins
from claimtie.store.versioned import load

ROOT = Path(__file__).parents[1] / "trusted_toolkit"


def folders() -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted(ROOT.glob("*/*/tool.py"))}


def pins(group: Path) -> Pins:
    return load(group / PINS, Pins) if (group / PINS).exists() else Pins()


def slots() -> dict[str, ast.ClassDef]:
    """The Protocols in each group's slots.py, by their names in lower case."""
    nodes = [node for path in ROOT.glob("*/slots.py") for node in ast.parse(path.read_bytes()).body]
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    return {node.name.lower(): node for node in classes if "Protocol" in map(ast.unparse, node.bases)}
