"""claimtie skill"""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from claimtie.cli.console import show
from claimtie.schema.errors import ClaimtieError
from claimtie.store.skills import CLIENT_FOLDERS, Client, Skill, skills

app = App(name="skill")


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Where:
    client: Client | None = None
    """Only for this client, not for both."""
    user: bool = False
    """For every project of this user, not for the current one."""

    def skills(self) -> list[Skill]:
        return skills(
            [self.client] if self.client else list(CLIENT_FOLDERS), None if self.user else Path.cwd()
        )


@app.command
def install(
    *,
    where: Where | None = None,
    force: Annotated[
        bool, Parameter(help="Replace another's skill of the same name. It is kept aside.")
    ] = False,
) -> int:
    """Install the skills for Claude Code and Codex."""
    places = (where or Where()).skills()
    taken = [] if force else [skill for skill in places if skill.state == "foreign"]
    for skill in places:
        if skill not in taken:
            moved = skill.install()
            show(f"installed {skill.folder}" + (f" (the earlier skill is now {moved})" if moved else ""))
    if taken:
        folders = ", ".join(str(skill.folder) for skill in taken)
        raise ClaimtieError(f"left another's or an edited skill alone: {folders}. Add --force to replace it.")
    return 0


@app.command
def uninstall(*, where: Where | None = None) -> int:
    """Remove the skills that claimtie installed, and put back any that they replaced."""
    for skill in (where or Where()).skills():
        if skill.state == "foreign":
            show(f"kept {skill.folder}: it is another's, or was edited")
        elif skill.state != "absent":
            show(f"removed {skill.folder}" + (" and put the earlier skill back" if skill.uninstall() else ""))
    return 0
