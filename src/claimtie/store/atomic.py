"""Writes that leave the old file or the new one, never a part."""

import os
import secrets
import stat
from pathlib import Path

from claimtie.schema.errors import ClaimtieError


def write_atomic(path: Path, content: str | bytes) -> None:
    """Replace `path`, keeping its mode. A link at `path` is replaced, not written through."""
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as file:
                file.write(content.encode(errors="replace") if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            if path.is_file() and not path.is_symlink():
                partial.chmod(stat.S_IMODE(path.stat().st_mode))
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise ClaimtieError(f"cannot write {path}: {error.strerror}") from error


def inside(root: Path, relative: str) -> Path:
    """A path to write under an untrusted `root`, refused if its folder leads elsewhere."""
    path = root / relative
    if not path.parent.resolve().is_relative_to(root.resolve()):
        raise ClaimtieError(f"cannot write {path}: its folder leads out of {root}. Remove the link.")
    return path
