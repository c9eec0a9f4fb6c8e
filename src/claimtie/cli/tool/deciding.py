"""claimtie tool promote, reject and revoke"""

import getpass
import sys
from dataclasses import dataclass
from pathlib import Path

from cyclopts import Parameter

from claimtie.cli import console
from claimtie.cli.tool.using import show_tool
from claimtie.reports.tool import short
from claimtie.schema.errors import ClaimtieError
from claimtie.toolkit import promotion
from claimtie.toolkit.freezing import checked_name, freeze
from claimtie.toolkit.promotion import Person
from claimtie.toolkit.workspace import Workspace

HERE = Path()


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Deciding:
    why: str | None = None
    """The reason, for the log. It is asked for if left out."""
    who: str | None = None
    """Your name, as allowed_signers has it. By default your login."""
    key: Path | None = None
    """An SSH key to sign with."""

    def person(self) -> Person:
        why = self.why or (_ask("Why? ") if sys.stdin.isatty() else "")
        if not why.strip():
            raise ClaimtieError("the log needs a reason: pass --why")
        return Person(self.who or getpass.getuser(), why, str(self.key) if self.key else None)


UNSAID = Deciding()


def promote(
    folder: Path,
    /,
    *,
    deciding: Deciding = UNSAID,
    overrule_review: bool = False,
    python: str | None = None,
    workspace: Path = HERE,
) -> int:
    """Trust a tool that passed the gates. A person must confirm it at a terminal.

    Parameters
    ----------
    folder
        The name of a candidate, or a tool's folder.
    overrule_review
        Promote it although the reviewer rejected it. The log will show that.
    """
    from claimtie.graph.admit import Admitter

    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise ClaimtieError(
            "a promotion needs a person at a terminal. If you are an agent, ask yours to run it"
        )
    space = Workspace(workspace)
    folder = space.locate(folder)
    tool = freeze(folder)
    if (current := space.current(checked_name(tool.name))) and current.hash == tool.hash:
        console.show(f"{tool.name} is already trusted.")
        return 0
    with console.progress() as step:
        admitter = Admitter(space, tool.name, python=python, folder=folder, progress=step)
        report = admitter.pending() or admitter.advance().report
    if report is None or report.hash != tool.hash:
        raise ClaimtieError(f"{folder} changed while it was checked: run this again")
    show_tool(space, tool, report, False)
    if not report.gates_passed or (report.failures and not overrule_review):
        console.tell(
            f"Not promoted: {'see --overrule-review' if report.gates_passed else 'the gates stopped it'}."
        )
        return 1
    if _ask(f"\nType {tool.name} to trust version {short(tool.hash)}: ") != tool.name:
        console.tell("Not promoted.")
        return 1
    admitter.decide(tool.hash, deciding.person())
    console.show(f"{tool.name} is trusted. Commit {space.log.parent} to keep the record.")
    return 0


def reject(name: str, /, *, deciding: Deciding = UNSAID, workspace: Path = HERE) -> int:
    """Turn a candidate down. Its files stay."""
    space = Workspace(workspace)
    promotion.reject(space, freeze(space.candidate_folder(name)), deciding.person())
    console.show(f"{name} is rejected.")
    return 0


def revoke(name: str, /, *, deciding: Deciding = UNSAID, workspace: Path = HERE) -> int:
    """Withdraw trust from a promoted tool, and so from those that import it."""
    space = Workspace(workspace)
    importers = [tool.name for tool in space.tools() if name in {each.name for each in tool.imports}]
    promotion.revoke(space, name, deciding.person())
    console.show(f"These no longer run: {', '.join([name, *importers])}.")
    return 0


def _ask(question: str) -> str:
    try:
        return input(question).strip()
    except EOFError:
        return ""
