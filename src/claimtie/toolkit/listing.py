"""Every tool that a workspace knows of, with its status."""

import dataclasses
from collections.abc import Iterator

from claimtie.readers.signature import read_signature
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.tool import Listing, Tool
from claimtie.toolkit import shipped
from claimtie.toolkit.freezing import freeze, from_files
from claimtie.toolkit.workspace import UntrustedError, Workspace


def versions(workspace: Workspace, name: str) -> Iterator[Tool]:
    """The shipped or promoted version, whatever became of it, and then a candidate that differs from it."""
    decision, seen = workspace.standing().get(name), None
    if folder := shipped.folders().get(name) or (decision and workspace.trusted_folder(name)):
        try:
            seen = workspace.trusted(name)
        except UntrustedError:
            seen = freeze(folder) if folder.is_dir() else from_files(name, {})
            seen = dataclasses.replace(
                seen, status="revoked" if decision and decision.action == "revoke" else "untrusted"
            )
        yield seen
    if name in workspace.candidates():
        tool = freeze(workspace.candidate_folder(name))
        rejected = any(
            (d.action, d.tool, d.hash) == ("reject", name, tool.hash) for d in workspace.decisions()
        )
        if seen is None or seen.hash != tool.hash:
            yield dataclasses.replace(tool, name=name, status="rejected" if rejected else "candidate")


def listings(workspace: Workspace) -> Iterator[Listing]:
    for name in dict.fromkeys([*workspace.candidates(), *workspace.standing(), *shipped.folders()]):
        try:
            yield from map(_listing, versions(workspace, name))
        except ClaimtieError as error:
            yield Listing(name=name, status="untrusted", summary=str(error))


def _listing(tool: Tool) -> Listing:
    listing = Listing(name=tool.name, status=tool.status, hash=tool.hash)
    try:
        listing.signature = read_signature(tool)
        listing.summary = listing.signature.summary
    except ClaimtieError as error:
        listing.summary = str(error)
    return listing
