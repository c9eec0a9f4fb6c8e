"""Content hashes, as `sha256:<hex>`."""

import hashlib
import json
from pathlib import Path


def hash_bytes(content: bytes) -> str:
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"


def hash_json(value: object) -> str:
    return hash_bytes(json.dumps(value, sort_keys=True).encode())


def short_hash(value: object, digits: int = 12) -> str:
    """The first hex digits of a JSON value's hash, for file names and ids."""
    return hash_json(value).removeprefix("sha256:")[:digits]
