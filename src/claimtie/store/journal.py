"""Every finished model call, kept under the state folder so that none is paid for twice."""

from pathlib import Path

from pydantic import ValidationError

from claimtie.schema.model import Reply
from claimtie.store.atomic import write_atomic
from claimtie.store.folders import state_dir

FORMAT_VERSION = 1


def path_of(receipt: str) -> Path:
    return state_dir() / f"calls-v{FORMAT_VERSION}" / f"{receipt}.json"


def recall(receipt: str) -> Reply | None:
    try:
        reply = Reply.model_validate_json(path_of(receipt).read_bytes())
    except (OSError, ValidationError):
        return None
    return reply.model_copy(update={"stored": True, "receipt": receipt})


def keep(receipt: str, reply: Reply) -> Reply:
    write_atomic(path_of(receipt), reply.model_dump_json())
    return reply.model_copy(update={"receipt": receipt})


def forget(reply: Reply) -> None:
    """Drop a reply that proved unusable, so that the next run asks again."""
    if reply.receipt:
        path_of(reply.receipt).unlink(missing_ok=True)
