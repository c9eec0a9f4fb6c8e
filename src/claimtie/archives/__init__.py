"""Fetches a request's inputs from public archives. This is the only part of a research run with a network."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from claimtie.schema.errors import ClaimtieError

# Each module has `fetch(item, progress)`, and needs the extra of its archive's name.
ARCHIVES = {"ixpe": "heasarc"}


class UnavailableError(ClaimtieError):
    """An archive cannot supply an item. What depends on it is reported as not measured."""


def retrieve(named: str, progress: Callable[[str], None] = lambda step: None) -> dict[str, Path | str]:
    """For each input that ARCHIVE:ITEM stands for, its folder in the cache, or why there is none."""
    archive, _, item = named.partition(":")
    if archive not in ARCHIVES or not item.strip():
        raise ClaimtieError(
            f"cannot retrieve {named!r}: write ARCHIVE:ITEM, with one of {', '.join(ARCHIVES)}"
        )
    try:
        module = import_module(f"{__name__}.{ARCHIVES[archive]}")
    except ModuleNotFoundError as error:
        raise ClaimtieError(f"retrieving {named} needs {error.name}: install claimtie[{archive}]") from error
    found: dict[str, Path | str] = module.fetch(item.strip(), progress)
    return found
