"""The record of every call of a trusted tool, which the audit reads as evidence."""

from pathlib import Path

from claimtie.schema.ledger import LedgerEntry
from claimtie.store.locks import locked
from claimtie.toolkit import chain

LEDGER_NAME = "ledger.jsonl"


def read_ledger(path: Path) -> list[LedgerEntry]:
    return chain.read_chain(path, LedgerEntry)


def record(path: Path, entry: LedgerEntry) -> LedgerEntry:
    """Append `entry` under the next id."""
    with locked(path):
        place = {"id": f"L{len(read_ledger(path)) + 1}", "previous": chain.head(path)}
        entry = entry.model_copy(update=place)
        chain.append(path, entry)
    return entry
