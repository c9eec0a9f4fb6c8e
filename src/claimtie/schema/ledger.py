"""One recorded call of a trusted tool. A ledger is a JSON Lines file of them."""

from typing import Literal

from pydantic import BaseModel, JsonValue


class LedgerEntry(BaseModel):
    """Only `output` is evidence: a caller can put any number in `arguments`."""

    format: Literal["claimtie-ledger"] = "claimtie-ledger"
    version: Literal[1] = 1
    id: str
    """L1, L2 and so on."""
    time: str
    tool: str
    tool_hash: str
    tool_status: Literal["shipped", "trusted", "candidate"]
    """A candidate's result is provisional: it passed the gates, but nobody has promoted it."""
    imports: dict[str, str] = {}
    """Hashes of the tools and components that ran with it."""
    arguments: dict[str, JsonValue]
    inputs: dict[str, str] = {}
    """Hashes of the files that it could read, by path."""
    output: JsonValue = None
    files: dict[str, str] = {}
    """Hashes of the files that it wrote, by path."""
    error: str | None = None
    """Failed calls are recorded too, so that no attempt is hidden."""
    previous: str = ""
    """The hash of the line before this one."""
