"""The one loop through which every role asks a model: tools, a typed answer and one follow-up."""

import inspect
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, Self

from pydantic import TypeAdapter, ValidationError, create_model

from claimtie import prompts
from claimtie.agents.replies import Answer, calls_in, complaints, parse
from claimtie.providers.families import family_of_all
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.model import (
    AwaitingReply,
    BadReplyError,
    JsonSchema,
    Message,
    Model,
    ModelError,
    ReplayError,
    Reply,
    Request,
    ToolCall,
    ToolSpec,
    Traits,
    Usage,
)
from claimtie.store import journal
from claimtie.store.hashes import hash_json

MAX_RESULT_CHARS = 40_000  # of one tool call; some 800 lines
LAST_CALL = "The budget for tool calls is spent. Give your final answer now, from what you have seen."


@dataclass(frozen=True)
class Tool:
    """`run` takes the model's arguments by keyword, and returns text or JSON-able data.

    A ClaimtieError that it raises goes to the model as the result. A resumed run calls it again.
    """

    spec: ToolSpec
    run: Callable[..., object]

    @classmethod
    def of(cls, function: Callable[..., object]) -> Self:
        """From a typed function, whose name and docstring the model sees. Arguments are validated."""
        fields: dict[str, Any] = {
            name: (parameter.annotation, ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in inspect.signature(function, eval_str=True).parameters.items()
        }
        arguments = create_model(function.__name__, __config__={"extra": "forbid"}, **fields)
        description = " ".join((function.__doc__ or "").split())
        spec = ToolSpec(
            name=function.__name__, description=description, parameters=arguments.model_json_schema()
        )
        return cls(spec, lambda **given: function(**dict(arguments.model_validate(given))))


@dataclass(frozen=True)
class Outcome(Generic[Answer]):
    answer: Answer
    problems: list[str]
    """What `check` still objects to after the follow-up. The caller decides what that means."""
    replies: list[Reply]
    interruption: ClaimtieError | None = None
    """With `settle`, why the follow-up went unanswered."""

    @property
    def last(self) -> Reply:
        """Names the `model` that answered and its `source`: live, replay or manual."""
        return self.replies[-1]

    @property
    def family(self) -> str:
        return family_of_all(reply.model for reply in self.replies)

    @property
    def provisional(self) -> bool:
        return any(reply.provisional for reply in self.replies)

    @property
    def usage(self) -> Usage:
        return sum((reply.usage for reply in self.replies), Usage())


def ask(
    model: Model,
    role: str,
    prompt: str,
    answer: type[Answer],
    *,
    tools: Sequence[Tool] = (),
    check: Callable[[Answer], list[str]] = lambda answer: [],
    inputs: object = None,
    max_turns: int = 20,
    follow_ups: int = 1,
    folder: Path | None = None,
    generation: int = 0,
    settle: bool = False,
) -> Outcome[Answer]:
    """Ask until the model gives an `answer`. Its schema is added to the prompt, so leave the format out.

    `tools` work with any model: natively, or else as JSON in the text, for `max_turns` rounds of calls.
    `check` returns what is wrong with an answer; that, or a malformed reply, earns one follow-up.
    `inputs` is a JSON value that tells this question from every other of the role, such as hashes of its
    files and a round number. It keys the cassette, so that a reworded prompt still replays; by default
    the prompt is the key. `folder` is a staged copy that codex or claude may read. With `settle`, a
    well-formed answer is returned even if its follow-up cannot be had.

    Finished calls are journalled: asking the same again, after a kill or a pause, costs nothing, until
    `generation` is raised. Raises AwaitingReply (manual), ReplayError (a cassette miss), or ModelError
    (an outage, the budget, or a refused, cut-off or malformed reply). All three are ClaimtieErrors.
    """
    in_text = bool(tools) and model.traits.tools != "native"
    schema = answer.model_json_schema()
    request = Request(
        role=role,
        inputs=hash_json(prompt if inputs is None else inputs),
        generation=generation,
        messages=[Message(role="user", text=f"{prompt}\n{_format(schema, tools if in_text else ())}")],
        answer_schema=None if in_text else schema,
        tools=[] if in_text else [tool.spec for tool in tools],
        folder=folder,
    )
    replies: list[Reply] = []
    best: Outcome[Answer] | None = None
    while True:
        try:
            reply = model.complete(_with_transcript(request, model.traits))
        except (AwaitingReply, ModelError, ReplayError) as error:
            if best is None or not settle:
                raise
            return replace(best, interruption=error)
        replies.append(reply)
        calls = reply.tool_calls or (calls_in(reply.text) if in_text else [])
        if reply.stop != "done":
            problems, follow_ups = ["it was refused" if reply.stop == "refused" else "it was cut off"], 0
        elif calls and max_turns > 0:
            full = sum(len(message.text) for message in request.messages) > model.traits.max_chars * 0.8
            max_turns = 0 if full else max_turns - 1
            room = MAX_RESULT_CHARS if in_text else min(MAX_RESULT_CHARS, _room(request, model) // len(calls))
            results = [_run(tools, call, room) for call in calls]
            request = _continued(request, reply, calls, results, "" if max_turns else LAST_CALL)
            continue
        else:
            parsed, problems = parse(reply.text, answer)
            if parsed is not None:
                problems = check(parsed)
                best = Outcome(parsed, problems, replies)
        if problems and follow_ups:
            follow_ups -= 1
            refusals = [LAST_CALL] * len(calls)
            request = _continued(
                request, reply, calls, refusals, prompts.render("follow_up", problems=problems)
            )
        elif best is not None:
            return best
        else:
            journal.forget(reply)
            raise BadReplyError(f"the reply of {model.spec} is unusable: {'; '.join(problems[:3])}")


def _with_transcript(request: Request, traits: Traits) -> Request:
    text = prompts.render("conversation", messages=request.messages)
    if traits.by_hand:
        text = prompts.render("manual", conversation=text)
    return request.model_copy(update={"transcript": text})


def _format(schema: JsonSchema, tools: Sequence[Tool]) -> str:
    listed = [tool.spec.model_dump() | {"parameters": _compact(tool.spec.parameters)} for tool in tools]
    return prompts.render("answer_format", schema=_compact(schema), tools=listed)


def _compact(schema: JsonSchema) -> str:
    """Without the titles, which only repeat the names."""

    def untitled(node: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in node.items() if not (key == "title" and isinstance(value, str))}

    return json.dumps(json.loads(json.dumps(schema), object_hook=untitled), ensure_ascii=False)


def _room(request: Request, model: Model) -> int:
    used = sum(len(message.text) for message in request.messages)
    return max(model.traits.max_chars - used, model.traits.max_chars // 10)


def _continued(
    request: Request, reply: Reply, calls: list[ToolCall], results: list[str], note: str
) -> Request:
    added = [Message(role="assistant", text=reply.text, tool_calls=reply.tool_calls, native=reply.native)]
    answered = list(zip(calls, results, strict=True))
    if reply.tool_calls:
        added += [Message(role="tool", text=result, call_id=call.id) for call, result in answered]
    else:
        shown = [
            f"Result of {call.name} {call.arguments}:\n{prompts.fenced(result)}" for call, result in answered
        ]
        note = "\n\n".join([*shown, note]).strip()
    if note:
        added.append(Message(role="user", text=note))
    return request.model_copy(update={"messages": [*request.messages, *added], "turn": request.turn + 1})


def _run(tools: Sequence[Tool], call: ToolCall, room: int) -> str:
    tool = next((tool for tool in tools if tool.spec.name == call.name), None)
    if tool is None:
        return f"Error: there is no tool {call.name!r}."
    try:
        result = tool.run(**TypeAdapter(dict[str, Any]).validate_json(call.arguments or "{}"))
    except ValidationError as error:
        return f"Error in the arguments: {'; '.join(complaints(error))}"
    except (AwaitingReply, ModelError, ReplayError):
        raise
    except ClaimtieError as error:
        return f"Error: {error}"
    text = result if isinstance(result, str) else TypeAdapter(Any).dump_json(result).decode()
    return text if len(text) <= room else f"{text[:room]}\n[cut off after {room} characters]"
