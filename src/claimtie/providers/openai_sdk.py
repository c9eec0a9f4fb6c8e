"""OpenAI through its Responses API, and compatible endpoints through chat completions."""

from typing import Any

import openai

from claimtie.providers.chat import chat_arguments, chat_reply
from claimtie.providers.wire import Endpoint, fault, strict_schema
from claimtie.schema.model import Message, Reply, Request, Stop, ToolCall, Usage


def complete(endpoint: Endpoint, request: Request) -> Reply:
    client = openai.OpenAI(
        api_key=endpoint.api_key or "none",
        base_url=endpoint.base_url,
        timeout=endpoint.timeout,
        max_retries=0,
    )
    try:
        with client:
            if endpoint.traits.api == "responses":
                response = client.responses.create(**_arguments(endpoint, request))
                return _reply(response.to_dict(warnings=False))
            completion = client.chat.completions.create(
                model=endpoint.name, **chat_arguments(endpoint, request)
            )
            return chat_reply(endpoint, completion.to_dict(warnings=False))
    except openai.APIError as error:
        raise fault(endpoint, error) from error


def _arguments(endpoint: Endpoint, request: Request) -> dict[str, Any]:
    arguments: dict[str, Any] = {
        "model": endpoint.name,
        "input": [item for message in request.messages for item in _items(message)],
        "max_output_tokens": request.max_output or endpoint.traits.max_output,
        "store": False,
        "prompt_cache_key": request.inputs[-32:],
    }
    if endpoint.traits.reasons:
        arguments |= {"reasoning": {"effort": endpoint.effort}, "include": ["reasoning.encrypted_content"]}
    if request.tools:
        arguments["tools"] = [
            {"type": "function", "strict": False, **tool.model_dump()} for tool in request.tools
        ]
    if schema := strict_schema(request.answer_schema):
        arguments["text"] = {
            "format": {"type": "json_schema", "name": "answer", "schema": schema, "strict": True}
        }
    return arguments


def _items(message: Message) -> list[dict[str, Any]]:
    if message.role == "tool":
        return [{"type": "function_call_output", "call_id": message.call_id, "output": message.text}]
    return message.native or [{"role": message.role, "content": message.text}]


def _reply(body: dict[str, Any]) -> Reply:
    parts = [part for item in body["output"] if item["type"] == "message" for part in item["content"]]
    calls = [
        ToolCall(id=item["call_id"], name=item["name"], arguments=item["arguments"])
        for item in body["output"]
        if item["type"] == "function_call"
    ]
    filtered = (body.get("incomplete_details") or {}).get("reason") == "content_filter"
    stop: Stop = "done" if body.get("status", "completed") == "completed" else "cut_off"
    usage = body.get("usage") or {}
    return Reply(
        text="\n".join(part.get("text") or part.get("refusal") or "" for part in parts),
        model=body["model"],
        tool_calls=calls,
        native=body["output"] if calls else [],
        stop="refused" if filtered or any(part["type"] == "refusal" for part in parts) else stop,
        usage=Usage(
            input_tokens=usage.get("input_tokens") or 0,
            cached_tokens=(usage.get("input_tokens_details") or {}).get("cached_tokens") or 0,
            output_tokens=usage.get("output_tokens") or 0,
            cost=None,
        ),
    )
