"""A model that says what a test tells it to. It lives in one process, and no command line can make one."""

import itertools
import json
from collections.abc import Callable, Iterable
from typing import Any
from weakref import WeakValueDictionary

from pydantic import BaseModel

from claimtie.schema.model import ModelError, Reply, Request, ToolCall, Traits, Usage

Line = str | dict[str, Any] | BaseModel | list[ToolCall] | Exception

LIVING: "WeakValueDictionary[str, ScriptedModel]" = WeakValueDictionary()
_serial = itertools.count(1)


class ScriptedModel:
    """Pass it to `ask`, or pass its `spec` to a command while you hold it. `requests` has what it was sent.

    A line is text, a dict or pydantic model (sent as JSON), a list of `call(...)`s, a whole Reply, an
    exception to raise, or a function from the Request to one of these. `name` gives the family.
    """

    def __init__(
        self,
        lines: Iterable[Line | Callable[[Request], Line]],
        name: str = "gpt-scripted",
        traits: Traits | None = None,
    ) -> None:
        self.name = name
        self.spec = f"scripted/{next(_serial)}/{name}"
        self.traits = traits or Traits()
        self.requests: list[Request] = []
        self._lines = iter(lines)
        LIVING[self.spec] = self

    def complete(self, request: Request) -> Reply:
        self.requests.append(request)
        line = next(self._lines, ModelError(f"{self.spec} has no reply left"))
        line = line(request) if callable(line) else line
        if isinstance(line, Exception):
            raise line
        if isinstance(line, Reply):
            return line
        if isinstance(line, list):
            return Reply(text="", tool_calls=line, model=self.name, usage=Usage())
        if isinstance(line, BaseModel):
            line = line.model_dump_json()
        return Reply(text=line if isinstance(line, str) else json.dumps(line), model=self.name, usage=Usage())


def call(name: str, /, **arguments: object) -> ToolCall:
    return ToolCall(id=f"call_{next(_serial)}", name=name, arguments=json.dumps(arguments))
