"""Audit agent-made research: tie each number to its source, and that source to its code."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from claimtie.api import audit
    from claimtie.schema.claim import Claim
    from claimtie.schema.errors import ClaimtieError
    from claimtie.schema.finding import Finding
    from claimtie.schema.report import Report

__all__ = ["Claim", "ClaimtieError", "Finding", "Report", "audit"]

_HOMES = {
    "Claim": "schema.claim",
    "ClaimtieError": "schema.errors",
    "Finding": "schema.finding",
    "Report": "schema.report",
    "audit": "api",
}


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `claimtie --help` does not wait for LangGraph."""
    if name not in _HOMES:
        raise AttributeError(f"module 'claimtie' has no attribute {name!r}")
    return getattr(import_module(f"claimtie.{_HOMES[name]}"), name)
