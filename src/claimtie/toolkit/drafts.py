"""Saves what a coder model wrote as a candidate, and never over a person's own work."""

import re
from contextlib import suppress

from claimtie.schema.errors import ClaimtieError
from claimtie.schema.tool import SOURCE, TESTS, Tool
from claimtie.store.atomic import inside, write_atomic
from claimtie.store.hashes import hash_bytes
from claimtie.toolkit import shipped
from claimtie.toolkit.freezing import freeze
from claimtie.toolkit.workspace import Workspace

FILLER = re.compile(r"an?|the|of|for|to|in|from|and|with|that|its?|tool|compute|calculate|return|given")
NAME_WORDS = 3


def name_for(description: str) -> str:
    words = [
        word for word in re.findall(r"[a-z][a-z0-9]*", description.lower()) if not FILLER.fullmatch(word)
    ]
    if len(words) < 2:
        raise ClaimtieError("cannot make a name from that description: pass --name")
    return "_".join(words[:NAME_WORDS])


def save(workspace: Workspace, name: str, description: str, source: str, tests: str) -> None:
    refuse_to_overwrite(workspace, name)
    for file, text in ((SOURCE, source), (TESTS, tests)):
        content = f"{text.rstrip()}\n".encode(errors="replace")
        write_atomic(workspace.memory("drafted", hash_bytes(content)), description.encode(errors="replace"))
        write_atomic(inside(workspace.root, f"toolkit/{name}/{file}"), content)
    # The gates tell the coder of a syntax error, or of an import that is not trusted.
    with suppress(ClaimtieError):
        workspace.pin(workspace.candidate_folder(name))


def refuse_to_overwrite(workspace: Workspace, name: str) -> None:
    if name in shipped.folders():
        raise ClaimtieError(f"{name} is the name of a shipped tool: pass another --name")
    tool, trusted = _candidate(workspace, name), workspace.current(name)
    for file, content in tool.files.items() if tool else ():
        is_safe = workspace.memory("drafted", hash_bytes(content)).exists() or (
            trusted and trusted.files.get(file) == content
        )
        if file in (SOURCE, TESTS) and not is_safe:
            raise ClaimtieError(
                f"toolkit/{name}/{file} holds work that would be lost: check it with `claimtie tool check`, "
                "or pass another --name"
            )


def is_promoted(workspace: Workspace, name: str, description: str) -> bool:
    """Whether the trusted tool of that name was drafted for this very description."""
    trusted = workspace.current(name)
    note = workspace.memory("drafted", hash_bytes(trusted.files[SOURCE])) if trusted else None
    return bool(note and note.exists() and note.read_bytes() == description.encode(errors="replace"))


def _candidate(workspace: Workspace, name: str) -> Tool | None:
    folder = workspace.candidate_folder(name)
    return freeze(folder) if folder.exists() else None
