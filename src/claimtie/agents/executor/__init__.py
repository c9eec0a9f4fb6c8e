"""The executor: finds a project's files and says what kind each is. It returns paths only."""

from pathlib import Path

from claimtie.agents.executor.kinds import kind_of
from claimtie.agents.executor.listing import walk
from claimtie.agents.executor.main_manuscript import named_manuscript, pick_manuscript
from claimtie.readers.folder import Folder
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.inventory import Inventory, Unread


def collect(root: Path, paper: Path | str | None = None) -> Inventory:
    """Sort the files under `root`. `paper` names the manuscript; otherwise the likeliest is picked."""
    if not root.is_dir():
        problem = "is not a folder: name the project's folder" if root.exists() else "does not exist"
        raise ClaimtieError(f"{root} {problem}")
    folder = Folder(root)
    inventory = Inventory()
    for file in walk(folder.root, inventory):
        if kind := kind_of(folder, file):
            getattr(inventory, kind).append(file)
        else:
            inventory.unread.append(Unread(file=file, reason="its format is unknown"))
    if paper is not None:
        inventory.manuscript, inventory.manuscript_reason = named_manuscript(folder, Path(paper)), "as named"
    else:
        inventory.manuscript, inventory.manuscript_reason = pick_manuscript(folder, inventory.documents)
    for group in (inventory.documents, inventory.results, inventory.logs, inventory.assets):
        if inventory.manuscript in group:
            group.remove(inventory.manuscript)
    if not inventory.readable() and not inventory.unread:
        raise ClaimtieError(f"{root} holds no manuscript, code or results to audit")
    return inventory
