"""Reads a tool's folder into memory once, so that what is hashed is what is used."""

import os
import re
from pathlib import Path

from claimtie.schema.errors import ClaimtieError
from claimtie.schema.tool import Tool
from claimtie.store.hashes import hash_bytes, hash_json

MAX_BYTES = 20 * 2**20  # a tool lives in git, and each check copies it
MAX_FILES = 500
NAME = re.compile(r"[A-Za-z0-9][\w-]{0,79}", re.ASCII)


def freeze(folder: Path) -> Tool:
    """Caches and hidden files are left out: they count for nothing and never reach the sandbox."""
    if not folder.is_dir():
        raise ClaimtieError(f"{folder} is not a folder: a tool is a folder with tool.py and test_tool.py")
    files: dict[str, bytes] = {}
    size = 0
    try:
        for parent, folders, names in os.walk(folder):
            folders[:] = filter(_counts, folders)
            for path in (Path(parent, name) for name in (*folders, *filter(_counts, names))):
                if path.is_symlink() or not (path.is_file() or path.is_dir()):
                    raise ClaimtieError(f"{path} is a link or a special file: a tool holds plain files only")
                size += path.stat().st_size if path.is_file() else 0
                if size > MAX_BYTES or len(files) >= MAX_FILES:
                    raise ClaimtieError(f"{folder} is past a tool's limit of 20 MiB and {MAX_FILES} files")
                if path.is_file():
                    files[path.relative_to(folder).as_posix()] = path.read_bytes()
    except OSError as error:
        raise ClaimtieError(f"cannot read {error.filename}: {error.strerror}") from error
    return from_files(folder.resolve().name, files)


def from_files(name: str, files: dict[str, bytes]) -> Tool:
    return Tool(name, files, hash_json({file: hash_bytes(content) for file, content in files.items()}))


def checked_name(name: str) -> str:
    if not NAME.fullmatch(name):
        raise ClaimtieError(f"{name!r} cannot name a tool: use letters, digits, _ and -")
    return name


def _counts(name: str) -> bool:
    return not name.startswith(".") and name != "__pycache__"
