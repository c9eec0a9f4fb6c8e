"""The record of every call of a trusted tool, which the audit reads as evidence."""

from pathlib import Path

from claimtie.schema.errors import ClaimtieError
from claimtie.schema.ledger import LedgerEntry
from claimtie.store.hashes import hash_file
from claimtie.store.locks import locked
from claimtie.toolkit import chain
from claimtie.toolkit.workspace import Workspace

LEDGER_NAME = "ledger.jsonl"


def read_ledger(path: Path) -> list[LedgerEntry]:
    return chain.read_chain(path, LedgerEntry)


def record(path: Path, entry: LedgerEntry) -> LedgerEntry:
    """Append `entry` under the next id."""
    with locked(path):
        place = {"id": f"L{len(read_ledger(path)) + 1}", "previous": chain.head(path)}
        entry = entry.model_copy(update=place)
        chain.append(path, entry)
    return entry


def verify_ledger(workspace: Workspace, path: Path) -> list[str]:
    """Calls of versions that were revoked or never trusted here, and files that have changed since."""
    if not path.is_file():
        raise ClaimtieError(f"there is no ledger at {path}")
    try:
        entries = [entry for entry in read_ledger(path) if entry.error is None]
    except ClaimtieError as error:
        return [str(error)]
    trusted = {
        each.hash: each.action == "promote" for each in workspace.decisions() if each.action != "reject"
    }
    trusted |= {tool.hash: True for tool in workspace.tools()}
    problems: list[str] = []
    files: dict[str, tuple[str, str]] = {}
    for entry in entries:
        used = {entry.tool: entry.tool_hash, **entry.imports}
        problems += [
            f"{entry.id} used a version of {name} that is not trusted here"
            for name in used
            if not trusted.get(used[name])
        ]
        files |= {file: (entry.id, digest) for file, digest in (entry.inputs | entry.files).items()}
    for file, (call, digest) in files.items():
        if not (path.parent / file).is_file() or hash_file(path.parent / file) != digest:
            problems.append(f"{file} is missing, or has changed since {call}")
    return problems
