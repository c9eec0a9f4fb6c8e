"""What the adapters share: where to call, strict schemas, and which faults may pass."""

import time
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import Any

from claimtie.schema.model import Effort, JsonSchema, ModelError, Traits, TransientError

SERVICES = {"openai": "api.openai.com", "anthropic": "api.anthropic.com"}
REPLAY_URL = "https://replay.invalid/v1"  # a name that never resolves, so a replay cannot leave the machine
TRANSIENT_STATUSES = {408, 409, 425, 429}
MAX_CAUSE_CHARS = 400


@dataclass(frozen=True)
class Endpoint:
    spec: str
    traits: Traits
    name: str
    effort: Effort
    timeout: float
    base_url: str | None = None
    api_key: str | None = field(default=None, repr=False)
    key_variable: str | None = None


def fault(endpoint: Endpoint, error: Exception) -> ModelError:
    """Our error for an SDK's. One without a status is a lost connection or a time-out."""
    status = getattr(error, "status_code", None)
    cause = " ".join(str(error).split())[:MAX_CAUSE_CHARS]
    message = f"{endpoint.spec} failed{f' with HTTP {status}' if status else ''}: {cause}"
    if status in (401, 403):
        variable = endpoint.key_variable or f"{endpoint.spec.partition('/')[0].upper()}_API_KEY"
        return ModelError(f"{message} (check {variable})")
    if "insufficient_quota" in cause or not (status is None or status >= 500 or status in TRANSIENT_STATUSES):
        return ModelError(message)
    headers = getattr(error, "litellm_response_headers", None)
    headers = headers or getattr(getattr(error, "response", None), "headers", {})
    return TransientError(message, _seconds(headers.get("retry-after", "")))


def _seconds(retry_after: str) -> float | None:
    if retry_after.replace(".", "", 1).isdecimal():
        return float(retry_after)
    try:
        return max(parsedate_to_datetime(retry_after).timestamp() - time.time(), 0)
    except ValueError:
        return None


class _NotStrict(Exception):
    pass


def strict_schema(schema: JsonSchema | None) -> JsonSchema | None:
    """The closed form that providers enforce. None if there is none, as for a dict with free keys."""
    try:
        return _closed(schema) if schema else None
    except _NotStrict:
        return None


def _closed(node: JsonSchema) -> JsonSchema:
    if "$ref" in node:
        return {"$ref": node["$ref"]}
    free = node.get("type") == "object" and "properties" not in node
    if free or "prefixItems" in node or not node.keys() & {"type", "anyOf"}:
        raise _NotStrict
    closed: dict[str, Any] = {key: value for key, value in node.items() if key != "default"}
    for key in ("properties", "$defs"):
        if key in node:
            closed[key] = {name: _closed(child) for name, child in node[key].items()}
    if "anyOf" in node:
        closed["anyOf"] = [_closed(child) for child in node["anyOf"]]
    if "items" in node:
        closed["items"] = _closed(node["items"])
    if "properties" in node:
        closed |= {"required": list(node["properties"]), "additionalProperties": False}
    return closed
