"""Anthropic's `claude` program, on the user's own login."""

import json

from claimtie.providers import clients
from claimtie.providers.anthropic_format import STOPS, usage_of
from claimtie.providers.wire import Endpoint, strict_schema
from claimtie.schema.model import Reply, Request

# Without --safe-mode and --restricted, a hook in the working folder runs.
FLAGS = ["--safe-mode", "--restricted", "--strict-mcp-config", "--no-session-persistence", "--verbose"]


def complete(endpoint: Endpoint, request: Request) -> Reply:
    options = {
        "--output-format": "stream-json",
        "--permission-mode": "dontAsk",
        "--tools": "Read,Grep,Glob" if request.folder else "",
        "--effort": endpoint.effort,
        "--model": endpoint.name or None,
        "--max-budget-usd": None if request.max_cost is None else f"{request.max_cost:.4f}",
        "--json-schema": json.dumps(schema) if (schema := strict_schema(request.answer_schema)) else None,
    }
    arguments = [part for name, value in options.items() if value is not None for part in (name, value)]
    finished = clients.run(endpoint, request, ["-p", *FLAGS, *arguments])
    result = (finished.of_type("result") or [{}])[-1]
    messages = [event["message"] for event in finished.of_type("assistant")]
    if finished.code or result.get("is_error", True) or not messages:
        raise finished.failure(result.get("result") or result.get("subtype"), "claude auth login")
    answer = result.get("structured_output")
    return Reply(
        text=result.get("result", "") if answer is None else json.dumps(answer, ensure_ascii=False),
        model=messages[-1]["model"],
        stop=STOPS.get(result.get("stop_reason", ""), "done"),
        opened=[
            str(block["input"].get("file_path", "")).replace("\\", "/")
            for message in messages
            for block in message["content"]
            if block["type"] == "tool_use" and block["name"] == "Read"
        ],
        usage=usage_of(result["usage"], cost=result.get("total_cost_usd")),
    )
