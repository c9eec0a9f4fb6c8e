"""The hashes of an audit's inputs."""

from pathlib import Path

from claimtie.schema.inventory import Inventory
from claimtie.store.hashes import hash_file


def input_hashes(root: Path, inventory: Inventory) -> dict[str, str]:
    """A file that cannot be opened has no hash; its reader lists it as unread."""
    hashes = {}
    for file in inventory.readable():
        try:
            hashes[file] = hash_file(root / file)
        except OSError:
            continue
    return hashes
