"""JSON Lines files in which each line holds the hash of the one before."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from claimtie.schema.errors import ClaimtieError
from claimtie.schema.ledger import LedgerEntry
from claimtie.schema.tool import Decision
from claimtie.store.atomic import write_atomic
from claimtie.store.hashes import hash_bytes
from claimtie.store.versioned import first_problem

Record = TypeVar("Record", Decision, LedgerEntry)


def read_chain(path: Path, model: type[Record]) -> list[Record]:
    """Every record. Raises if one was changed, removed or reordered before the last."""
    records, previous = [], ""
    for number, line in enumerate(_lines(path), 1):
        try:
            record = model.model_validate_json(line)
        except ValidationError as error:
            newer = error.errors()[0]["loc"] == ("version",)
            problem = "it is from a newer claimtie: upgrade" if newer else first_problem(error)
            raise ClaimtieError(f"cannot read {path}:{number}: {problem}") from error
        if record.previous != previous:
            raise ClaimtieError(
                f"the hash chain breaks at {path}:{number}: an earlier line was changed or removed. "
                "Restore the file from version control."
            )
        records.append(record)
        previous = hash_bytes(line)
    return records


def line_hashes(path: Path) -> list[str]:
    return [hash_bytes(line) for line in _lines(path)]


def head(path: Path) -> str:
    """What the next record's `previous` must be."""
    return "".join(line_hashes(path)[-1:])


def append(path: Path, record: Record) -> None:
    """The caller holds the file's lock. The whole file is replaced, so that a kill leaves no half line."""
    line = json.dumps(record.model_dump(mode="json")).encode()
    write_atomic(path, b"".join(each + b"\n" for each in (*_lines(path), line)))


def _lines(path: Path) -> list[bytes]:
    try:
        return [line for line in path.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines() if line.strip()]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise ClaimtieError(f"cannot read {path}: {error.strerror}") from error
