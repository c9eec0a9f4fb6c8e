"""Finds the answer or the tool calls in the text of a reply."""

import json
import re
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from claimtie.schema.model import ToolCall

MAX_OBJECTS_TRIED = 200  # places in a reply where its JSON might start
BROKEN = "\0broken"  # a key that marks malformed JSON, and that no schema has
MIN_BROKEN_CHARS = 40  # JSON that fails sooner is a stray brace in prose

Answer = TypeVar("Answer", bound=BaseModel)


def _objects(text: str) -> list[dict[str, Any]]:
    """The outermost JSON objects in a reply that may hold prose and code fences too."""
    decoder = json.JSONDecoder(strict=False)
    found, end = [], 0
    for start in [opening.start() for opening in re.finditer(r'\{\s*["}]', text)][:MAX_OBJECTS_TRIED]:
        if start < end:
            continue
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # What lies inside a broken object is a fragment, and must not pass for the answer.
            end = error.pos if error.pos - start < MIN_BROKEN_CHARS else len(text)
            value = {BROKEN: f"{error.msg}, near {text[max(error.pos - 40, start) : error.pos + 20]!r}"}
        except (RecursionError, ValueError):
            break
        found.append(value)
    return found


def calls_in(text: str) -> list[ToolCall]:
    listed: object = next((found["tool_calls"] for found in _objects(text) if found.get("tool_calls")), [])
    return [
        ToolCall(
            name=str(call.get("name")), arguments=json.dumps(call.get("arguments", {}), ensure_ascii=False)
        )
        for call in (listed if isinstance(listed, list) else [])
        if isinstance(call, dict)
    ]


def parse(text: str, answer: type[Answer]) -> tuple[Answer | None, list[str]]:
    fitting = [
        found for found in _objects(text) if BROKEN in found or found.keys() & answer.model_fields.keys()
    ]
    if not fitting:
        return None, ["it holds no JSON object with the fields of the schema"]
    if BROKEN in fitting[-1]:
        return None, [f"its JSON is malformed: {fitting[-1][BROKEN]}"]
    try:
        return answer.model_validate(fitting[-1]), []
    except ValidationError as error:
        return None, complaints(error)


def complaints(error: ValidationError) -> list[str]:
    return [f"{'.'.join(map(str, found['loc'])) or 'JSON'}: {found['msg']}" for found in error.errors()]
