"""Bounds the calls to one provider over all processes. A killed process frees its slot."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from claimtie.store.folders import state_dir
from claimtie.store.hashes import short_hash

POLL_SECONDS = 0.05


@contextmanager
def slot(provider: str, limit: int) -> Iterator[None]:
    locks = [FileLock(state_dir() / "locks" / f"slot-{short_hash(provider)}-{n}.lock") for n in range(limit)]
    while not (held := next(filter(_taken, locks), None)):
        time.sleep(POLL_SECONDS)
    try:
        yield
    finally:
        held.release()


def _taken(lock: FileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    return True
