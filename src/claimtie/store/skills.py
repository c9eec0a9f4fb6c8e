"""Copies the shipped skills to where Claude Code and Codex look for them."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from claimtie.schema.errors import ClaimtieError
from claimtie.store.atomic import inside, write_atomic
from claimtie.store.hashes import hash_file
from claimtie.store.versioned import load

Client = Literal["claude", "codex"]
State = Literal["absent", "current", "outdated", "foreign"]

SHIPPED = Path(__file__).parents[1] / "skills"
CLIENT_FOLDERS: dict[Client, str] = {"claude": ".claude", "codex": ".agents"}
RECEIPT = ".claimtie.json"


class Receipt(BaseModel):
    """What was installed, which tells an untouched copy of ours from another's skill or an edited one."""

    version: Literal[1] = 1
    hash: str


@dataclass(frozen=True)
class Skill:
    source: Path
    folder: Path

    @property
    def state(self) -> State:
        if not os.path.lexists(self.folder):
            return "absent"
        text, receipt = self.folder / "SKILL.md", self.folder / RECEIPT
        if self.folder.is_symlink() or not (text.is_file() and receipt.is_file()):
            return "foreign"
        installed = hash_file(text)
        if installed == hash_file(self.source):
            return "current"
        return "outdated" if installed == load(receipt, Receipt).hash else "foreign"

    @property
    def _set_aside(self) -> Path:
        """Outside the skills folder, where a client would still find it."""
        return self.folder.parent.with_name("skills-replaced") / self.folder.name

    def install(self) -> Path | None:
        """Returns where another's skill of this name was moved to. A link is moved, never followed."""
        replaced = self.state == "foreign"
        if replaced:
            if os.path.lexists(self._set_aside):
                raise ClaimtieError(
                    f"{self._set_aside} holds a skill that was replaced before: move it first"
                )
            self._set_aside.parent.mkdir(exist_ok=True)
            self.folder.rename(self._set_aside)
        write_atomic(self.folder / RECEIPT, Receipt(hash=hash_file(self.source)).model_dump_json())
        write_atomic(self.folder / "SKILL.md", self.source.read_bytes())
        return self._set_aside if replaced else None

    def uninstall(self) -> bool:
        """Removes our own files only. Returns whether a replaced skill was put back."""
        for name in ("SKILL.md", RECEIPT):
            (self.folder / name).unlink()
        if any(self.folder.iterdir()):
            return False
        self.folder.rmdir()
        restore = os.path.lexists(self._set_aside)
        if restore:
            self._set_aside.rename(self.folder)
        return restore


def skills(clients: list[Client], project: Path | None) -> list[Skill]:
    """Each shipped skill's place for each client, in `project` or else for the user."""
    places = []
    for client in clients:
        for source in sorted(SHIPPED.glob("*/SKILL.md")):
            relative = f"skills/{source.parent.name}"
            if project:
                folder = inside(project, f"{CLIENT_FOLDERS[client]}/{relative}")
            else:
                moved = os.environ.get("CLAUDE_CONFIG_DIR") if client == "claude" else None
                folder = Path(moved or Path.home() / CLIENT_FOLDERS[client], relative)
            places.append(Skill(source, folder))
    return places
