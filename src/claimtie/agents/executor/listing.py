"""Lists a project's own regular files, without following links."""

import os
import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from claimtie.schema.inventory import Inventory, Unread

MAX_FILES = 100_000  # projects hold hundreds; past this, the rest is a data set unpacked in place
MAX_DEPTH = 40

TOOLING = {"__pycache__", "__macosx", "node_modules", "site-packages", "dist-packages"}
VENDORED = {"vendor", "vendored", "third_party", "third-party", "thirdparty", "3rdparty"}
ENVIRONMENT_MARKERS = {"pyvenv.cfg", "conda-meta"}
KEPT_HIDDEN = {".hydra"}
OWN_OUTPUT = re.compile(
    r"(EXPERIMENT_AUDIT|PAPER_CLAIM_AUDIT|HEAL)\..*|claimtie-(batch|.*\.(request|reply)\.md)"
)


def walk(root: Path, inventory: Inventory) -> Iterator[str]:
    """Shallow files first, in a stable order. What is left out is noted in `inventory`."""
    pending = deque([""])
    count = 0
    while pending:
        folder = pending.popleft()
        for entry in _entries(root, folder, inventory):
            file = f"{folder}{entry.name}"
            if problem := _problem(root, file, entry):
                inventory.unread.append(Unread(file=file.encode(errors="replace").decode(), reason=problem))
            elif entry.is_dir(follow_symlinks=False):
                pending.append(f"{file}/")
            elif entry.is_file(follow_symlinks=False):
                count += 1
                if count > MAX_FILES:
                    reason = f"it and all later files are past the limit of {MAX_FILES:,} files"
                    inventory.unread.append(Unread(file=file, reason=reason))
                    return
                yield file


def _entries(root: Path, folder: str, inventory: Inventory) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(root / folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        inventory.unread.append(Unread(file=folder or ".", reason=error.strerror or str(error)))
        return []
    names = {entry.name for entry in entries}
    if folder and (Path(folder).name.lower() in VENDORED or names & ENVIRONMENT_MARKERS):
        inventory.skipped.append(folder)
        return []
    return [entry for entry in entries if not _is_clutter(entry.name)]


def _is_clutter(name: str) -> bool:
    hidden = name.startswith((".", "~$")) and name not in KEPT_HIDDEN
    return hidden or name.lower() in TOOLING or name.endswith(".egg-info") or bool(OWN_OUTPUT.fullmatch(name))


def _problem(root: Path, file: str, entry: os.DirEntry[str]) -> str | None:
    if file.encode(errors="replace").decode() != file:
        return "its name is not valid Unicode"
    if entry.is_symlink():
        # A link that stays inside adds nothing: its target is listed under its own name.
        leaves = not Path(os.path.realpath(entry.path)).is_relative_to(root)
        return "it is a link out of the project" if leaves else None
    if entry.is_dir():
        return f"it is past the limit of {MAX_DEPTH} nested folders" if file.count("/") >= MAX_DEPTH else None
    return None if entry.is_file() else "it is not a regular file"
