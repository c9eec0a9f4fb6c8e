"""Recorded model calls. A call is found by our own key, so a cassette survives an SDK upgrade.

An HTTP response is captured and served by vcrpy, and so passes through the real SDK on replay. Other
replies are kept as they are. Of a request only a hash is kept: no key, endpoint or project file.
"""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ValidationError

from claimtie.providers.wire import REPLAY_URL
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.model import Reply, Traits
from claimtie.store.atomic import write_atomic
from claimtie.store.secrets import mask

FORMAT_VERSION = 1

_patching = threading.Lock()  # vcrpy patches the whole process


class Call(BaseModel):
    role: str
    spec: str
    turn: int
    prompt_hash: str
    reply: Reply | None = None
    http_body: Any = None


class Cassette(BaseModel):
    claimtie_cassette: Literal[1]
    roles: dict[str, list[str]] = {}
    """The specs that played each role."""
    traits: dict[str, Traits] = {}
    calls: dict[str, Call] = {}

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_text(encoding="utf-8-sig"))
        except OSError as error:
            raise ClaimtieError(f"cannot read the cassette {path}: {error.strerror}") from error
        except (ValidationError, UnicodeDecodeError) as error:
            raise ClaimtieError(
                f"{path} is not a claimtie cassette of version {FORMAT_VERSION}: "
                "it is another file, damaged, or from a newer claimtie"
            ) from error

    def save(self, path: Path) -> None:
        write_atomic(path, self.model_dump_json(indent=1, exclude_defaults=True) + "\n")


def record_http(send: Callable[[], Reply]) -> tuple[Reply, Any]:
    """The reply, and the body of the HTTP response behind it, or None if vcrpy saw none."""
    with _intercepted("all") as tape:
        reply = send()
    try:
        return reply, json.loads(mask(tape.responses[-1]["body"]["string"].decode()))
    except (IndexError, ValueError):
        return reply, None


def replay_http(send: Callable[[], Reply], body: Any) -> Reply:
    from vcr.request import Request

    response = {
        "status": {"code": 200, "message": "OK"},
        "headers": {"content-type": ["application/json"]},
        "body": {"string": json.dumps(body).encode()},
    }
    with _intercepted("none") as tape:
        tape.append(Request("POST", REPLAY_URL, None, {}), response)
        return send()


class _InMemory:
    """A vcrpy persister that leaves the file to `Cassette`."""

    @staticmethod
    def load_cassette(path: str, serializer: object) -> tuple[list[object], list[object]]:
        return [], []

    @staticmethod
    def save_cassette(path: str, content: object, serializer: object) -> None:
        return None


@contextmanager
def _intercepted(mode: str) -> Iterator[Any]:
    import vcr

    thread = threading.get_ident()
    with (
        _patching,
        vcr.use_cassette(
            "call",
            persister=_InMemory,
            record_mode=mode,
            match_on=("method",),
            decode_compressed_response=True,
            before_record_request=lambda request: request if threading.get_ident() == thread else None,
            skip_patchers=("httplib", "requests", "urllib3", "boto3"),
        ) as tape,
    ):
        yield tape
