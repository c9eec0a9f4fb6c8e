"""Replaces a paper's files together, after keeping a copy of each."""

import os
from collections.abc import Mapping
from pathlib import Path

from claimtie.schema.errors import ClaimtieError
from claimtie.store.atomic import inside, write_atomic
from claimtie.store.hashes import hash_bytes, hash_file, short_hash
from claimtie.store.locks import locked


def replace_files(
    root: Path, contents: Mapping[str, bytes], audited: Mapping[str, str], backups: Path
) -> list[Path]:
    """Write all of `contents` or none, and only while every file in `audited` has that hash.

    Returns the backups, which are named by their content so that a later run replaces none.
    """
    with locked(root):
        for file, digest in audited.items():
            if not (root / file).is_file() or hash_file(root / file) != digest:
                raise ClaimtieError(
                    f"{file} changed since the audit, so nothing was applied. Run heal again."
                )
        targets = {file: (root / file).resolve() for file in contents}
        for file, path in targets.items():
            if not path.is_relative_to(root.resolve()) or not os.access(path, os.W_OK):
                raise ClaimtieError(f"{file} is read-only or outside the project, so nothing was applied")
        originals = {file: path.read_bytes() for file, path in targets.items()}
        kept = [
            inside(backups, f"{file}.{short_hash(hash_bytes(old), 8)}.bak") for file, old in originals.items()
        ]
        for backup, old in zip(kept, originals.values(), strict=True):
            write_atomic(backup, old)
        written = []
        try:
            for file, path in targets.items():
                write_atomic(path, contents[file])
                written.append(file)
        except BaseException:
            for file in written:
                write_atomic(targets[file], originals[file])
            raise
    return kept
