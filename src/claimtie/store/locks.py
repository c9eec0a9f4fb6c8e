"""Locks between processes. Their files live in the state folder, never in a project."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from claimtie.schema.errors import ClaimtieError
from claimtie.store.folders import state_dir
from claimtie.store.hashes import short_hash


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold the lock that stands for `path`, waiting for it if need be."""
    file = state_dir() / "locks" / f"{short_hash(str(path.resolve()), 24)}.lock"
    lock = FileLock(file)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except OSError as error:
        raise ClaimtieError(
            f"cannot write in {state_dir()}: {error.strerror}. Set CLAIMTIE_STATE_DIR to a writable folder."
        ) from error
    try:
        yield
    finally:
        lock.release()
