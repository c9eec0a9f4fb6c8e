"""A person's decisions. Trust changes at one instant: when the log gets its new line."""

import shutil
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from claimtie.schema.errors import ClaimtieError
from claimtie.schema.tool import Decision, Tool, ToolReport
from claimtie.store.atomic import write_atomic
from claimtie.store.locks import locked
from claimtie.toolkit import chain, shipped, signing
from claimtie.toolkit.freezing import freeze
from claimtie.toolkit.workspace import UntrustedError, Workspace


@dataclass(frozen=True)
class Person:
    """Who decides and why. `key` is the SSH key to sign with."""

    who: str
    why: str
    key: str | None = None


def promote(workspace: Workspace, tool: Tool, report: ToolReport, person: Person) -> Decision:
    """Trust exactly the bytes that `report` is about."""
    if tool.name in shipped.folders():
        raise ClaimtieError(f"{tool.name} is the name of a shipped tool: rename the folder")
    if report.hash != tool.hash or not report.gates_passed:
        raise ClaimtieError(f"{tool.name} has not passed the gates as it is now: run `claimtie tool check`")
    with locked(workspace.log):
        settle(workspace, tool.name)
        current = workspace.current(tool.name)
        if current and current.hash == tool.hash:
            return workspace.standing()[tool.name]
        if (current and current.hash) != report.against:
            raise ClaimtieError(f"the trusted {tool.name} changed since this one was checked: check it again")
        workspace.with_imports(tool)
        decision = _decision(workspace, "promote", tool.name, tool.hash, person, report.summary)
        for name, content in tool.files.items():
            write_atomic(workspace.incoming_folder(tool.name) / name, content)
        _append(workspace, decision)
        settle(workspace, tool.name)
    return decision


def reject(workspace: Workspace, tool: Tool, person: Person) -> Decision:
    with locked(workspace.log):
        return _append(workspace, _decision(workspace, "reject", tool.name, tool.hash, person))


def revoke(workspace: Workspace, name: str, person: Person) -> Decision:
    """The files stay, as the record of what once ran."""
    with locked(workspace.log):
        promotion = workspace.standing().get(name)
        if promotion is None or promotion.action != "promote":
            raise ClaimtieError(f"{name} is not a promoted tool of this workspace: see `claimtie tool list`")
        decision = _append(workspace, _decision(workspace, "revoke", name, promotion.hash, person))
        write_atomic(workspace.memory("revoked", promotion.hash, promotion.previous), "")
    return decision


def settle(workspace: Workspace, name: str) -> None:
    """Finish a promotion that the log holds, or clear away one that it does not."""
    incoming, final = workspace.incoming_folder(name), workspace.trusted_folder(name)
    if not incoming.is_dir():
        return
    decision = workspace.standing().get(name)
    try:
        if decision and decision.action == "promote" and freeze(incoming).hash == decision.hash:
            if final.exists():
                shutil.rmtree(final)
            incoming.rename(final)
        else:
            shutil.rmtree(incoming)
    except OSError as error:
        raise ClaimtieError(f"cannot move {incoming} to {final}: {error.strerror or error}") from error


def verify(workspace: Workspace) -> list[str]:
    """Everything that is wrong with the log, the promoted tools and the shipped ones."""
    try:
        standing = workspace.standing()
    except ClaimtieError as error:
        return [str(error)]
    problems = []
    last_written = workspace.memory("head")
    if last_written.exists() and last_written.read_text() not in chain.line_hashes(workspace.log):
        problems.append(f"{workspace.log} has lost or changed the last line that was written on this machine")
    for name in [*shipped.folders(), *(name for name, last in standing.items() if last.action == "promote")]:
        try:
            workspace.trusted(name)
        except UntrustedError as error:
            problems.append(str(error))
    strays = [
        path.parent for path in workspace.log.parent.glob("[!.]*/tool.py") if path.parent.name not in standing
    ]
    return problems + [f"{folder} was never promoted, so it does not run" for folder in sorted(strays)]


def _decision(
    workspace: Workspace,
    action: Literal["promote", "reject", "revoke"],
    name: str,
    digest: str,
    person: Person,
    evidence: str = "",
) -> Decision:
    if not (person.who.strip() and person.why.strip()):
        raise ClaimtieError("a decision needs a name and a reason")
    workspace.decisions()
    decision = Decision(
        action=action,
        tool=name,
        hash=digest,
        who=person.who,
        when=datetime.now(UTC).isoformat(timespec="seconds"),
        why=person.why,
        evidence=evidence,
        previous=chain.head(workspace.log),
    )
    if person.key:
        decision.signature = signing.sign(decision, Path(person.key))
    signers = signing.allowed_signers(workspace.root)
    # Withdrawing trust needs no signature: anyone who can write here can already break a tool.
    if action == "promote" and signers and not signing.signed_by_listed(decision, signers):
        raise ClaimtieError(f"{signers} requires a signature: pass --who and --key as they are listed there")
    return decision


def _append(workspace: Workspace, decision: Decision) -> Decision:
    attributes = workspace.log.with_name(".gitattributes")
    if not attributes.exists():
        write_atomic(attributes, "# Converting line ends would change the hashes.\n* -text\n")
    chain.append(workspace.log, decision)
    write_atomic(workspace.memory("head"), chain.head(workspace.log))
    return decision
