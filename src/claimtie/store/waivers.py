"""Findings that the user has accepted, each with a reason, kept outside the audited folder."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, StringConstraints

from claimtie.schema.errors import ClaimtieError
from claimtie.store.folders import config_dir
from claimtie.store.versioned import load


class Waiver(BaseModel, extra="forbid"):
    finding: str
    reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Waivers(BaseModel, extra="forbid"):
    schema_version: Literal[1] = 1
    waiver: list[Waiver] = []


def load_waivers(root: Path, named: Path | None = None) -> dict[str, str]:
    """Reasons by finding id, from the user's own waivers.toml and the file that they named."""
    own = config_dir() / "waivers.toml"
    reasons: dict[str, str] = {}
    for path in [*([own] if own.exists() else []), *([named] if named else [])]:
        if path.resolve().is_relative_to(root.resolve()):
            raise ClaimtieError(
                f"{path} lies in the audited folder, which cannot waive its own findings: move it"
            )
        reasons |= {waiver.finding: waiver.reason for waiver in load(path, Waivers).waiver}
    return reasons
