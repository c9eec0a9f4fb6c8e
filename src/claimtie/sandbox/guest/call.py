"""Calls one trusted tool."""

import importlib
import json
from pathlib import Path
from typing import Any

from .exchange import serve


def call(request: dict[str, Any]) -> dict[str, Any]:
    arguments, place = {}, ""
    try:
        for name, value in request["arguments"].items():
            place = f"{name}: "
            arguments[name] = _built(value, request)
        place = ""
        arguments |= {name: _as_paths(arguments[name]) for name in request["paths"]}
        output = _entry(request["tool"], request)(**arguments)
        return {"output": json.loads(json.dumps(output, allow_nan=False))}
    except (Exception, SystemExit) as error:  # noqa: BLE001 - whatever the tool raises is its answer
        return {"error": f"{place}{type(error).__name__}: {error}"}


def _entry(tool: str, request: dict[str, Any]) -> Any:
    return getattr(importlib.import_module(f"trusted.{tool}"), request["entries"][tool])


def _built(value: Any, request: dict[str, Any]) -> Any:
    if isinstance(value, list):
        return [_built(item, request) for item in value]
    if not isinstance(value, dict):
        return value
    if "$component" in value:
        return _entry(value["$component"], request)(**_built(value.get("arguments", {}), request))
    return {key: _built(item, request) for key, item in value.items()}


def _as_paths(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_paths(item) for item in value]
    if isinstance(value, dict):
        return {key: _as_paths(item) for key, item in value.items()}
    return Path(value) if isinstance(value, str) else value


if __name__ == "__main__":
    serve(call)
