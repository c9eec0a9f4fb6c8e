"""The chat-completions format, which compatible endpoints and litellm both speak."""

from typing import Any

from claimtie.providers.wire import Endpoint, strict_schema
from claimtie.schema.model import Message, Reply, Request, Stop, ToolCall, Usage

STOPS: dict[str, Stop] = {"length": "cut_off", "content_filter": "refused"}


def chat_arguments(endpoint: Endpoint, request: Request) -> dict[str, Any]:
    arguments: dict[str, Any] = {"messages": [_message(message) for message in request.messages]}
    limit = request.max_output or endpoint.traits.max_output
    # Reasoning models refuse the limit's older name, and many servers know no other.
    if endpoint.traits.reasons:
        arguments |= {"reasoning_effort": endpoint.effort, "max_completion_tokens": limit}
    else:
        arguments["max_tokens"] = limit
    if request.tools:
        arguments["tools"] = [{"type": "function", "function": tool.model_dump()} for tool in request.tools]
    # Many servers call no tool once a schema is enforced, so with tools the prompt alone carries it.
    elif schema := strict_schema(request.answer_schema):
        answer = {"name": "answer", "schema": schema, "strict": True}
        arguments["response_format"] = {"type": "json_schema", "json_schema": answer}
    return arguments


def chat_reply(endpoint: Endpoint, body: dict[str, Any]) -> Reply:
    choice = body["choices"][0]
    message = choice["message"]
    usage = body.get("usage") or {}
    calls = [
        ToolCall(id=call["id"], name=call["function"]["name"], arguments=call["function"]["arguments"])
        for call in message.get("tool_calls") or []
    ]
    kept = ("role", "content", "tool_calls", "reasoning_content", "thinking_blocks")
    return Reply(
        text=message.get("content") or message.get("refusal") or "",
        model=body.get("model") or endpoint.name,
        tool_calls=calls,
        native=[{key: message[key] for key in kept if message.get(key)}] if calls else [],
        stop="refused" if message.get("refusal") else STOPS.get(choice.get("finish_reason"), "done"),
        usage=Usage(
            input_tokens=usage.get("prompt_tokens") or 0,
            cached_tokens=(usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0,
            cache_write_tokens=usage.get("cache_creation_input_tokens") or 0,
            output_tokens=usage.get("completion_tokens") or 0,
            cost=None,
        ),
    )


def _message(message: Message) -> dict[str, Any]:
    if message.native:
        return message.native[0]
    answering = {"tool_call_id": message.call_id} if message.role == "tool" else {}
    return {"role": message.role, "content": message.text, **answering}
