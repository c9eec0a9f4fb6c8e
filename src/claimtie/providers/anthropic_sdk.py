"""Anthropic's Messages API."""

import json
from typing import Any

import anthropic

from claimtie.providers.anthropic_format import STOPS, usage_of
from claimtie.providers.wire import Endpoint, fault, strict_schema
from claimtie.schema.model import Message, Reply, Request, ToolCall


def complete(endpoint: Endpoint, request: Request) -> Reply:
    client = anthropic.Anthropic(
        api_key=endpoint.api_key or "none",
        base_url=endpoint.base_url,
        timeout=endpoint.timeout,
        max_retries=0,
    )
    try:
        with client:
            message = client.messages.create(**_arguments(endpoint, request), timeout=endpoint.timeout)
    except anthropic.APIError as error:
        raise fault(endpoint, error) from error
    return _reply(message.to_dict(warnings=False))


def _arguments(endpoint: Endpoint, request: Request) -> dict[str, Any]:
    arguments: dict[str, Any] = {
        "model": endpoint.name,
        "max_tokens": request.max_output or endpoint.traits.max_output,
        # The API joins neighbouring turns of one role, so each tool result can be its own.
        "messages": [_message(message) for message in request.messages],
        "cache_control": {"type": "ephemeral"},
    }
    output: dict[str, Any] = {}
    if endpoint.traits.reasons:
        arguments["thinking"] = {"type": "adaptive"}
        output["effort"] = endpoint.effort
    if schema := strict_schema(request.answer_schema):
        output["format"] = {"type": "json_schema", "schema": anthropic.transform_schema(schema)}
    if request.tools:
        arguments["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
            for tool in request.tools
        ]
    return arguments | ({"output_config": output} if output else {})


def _message(message: Message) -> dict[str, Any]:
    if message.role == "tool":
        result = {"type": "tool_result", "tool_use_id": message.call_id, "content": message.text}
        return {"role": "user", "content": [result]}
    return {"role": message.role, "content": message.native or message.text or "(no text)"}


def _reply(body: dict[str, Any]) -> Reply:
    calls = [
        ToolCall(id=block["id"], name=block["name"], arguments=json.dumps(block["input"]))
        for block in body["content"]
        if block["type"] == "tool_use"
    ]
    return Reply(
        text="\n".join(block["text"] for block in body["content"] if block["type"] == "text"),
        model=body["model"],
        tool_calls=calls,
        native=body["content"] if calls else [],
        stop=STOPS.get(body["stop_reason"], "done"),
        usage=usage_of(body.get("usage") or {}),
    )
