"""Readers whose library is an optional extra."""

from importlib import import_module
from types import ModuleType

from claimtie.schema.errors import UnreadableError


def require(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise UnreadableError(
            f'it needs the {extra} extra: run pip install ".[{extra}]" in a clone of claimtie'
        ) from error
