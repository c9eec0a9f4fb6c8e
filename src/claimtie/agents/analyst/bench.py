"""All that the analyst can do: call trusted tools on the request's inputs, each call recorded."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from glob import has_magic
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from claimtie.agents.loop import Tool
from claimtie.gates.draft.citations import Library
from claimtie.readers.signature import read_signature
from claimtie.sandbox import backend
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.ledger import LedgerEntry
from claimtie.schema.model import ToolSpec
from claimtie.schema.research import ResearchOptions, ResearchRequest
from claimtie.schema.tool import Signature
from claimtie.store.hashes import hash_file
from claimtie.store.secrets import mask
from claimtie.toolkit.call_files import each_path
from claimtie.toolkit.calls import call
from claimtie.toolkit.checking import passed_candidate
from claimtie.toolkit.ledger import LEDGER_NAME, read_ledger
from claimtie.toolkit.workspace import Workspace

SHOWN_DIGITS = 6  # enough to round from, and few enough to be the same on every machine
DECIMAL = re.compile(r"-?\d+(\.\d+)?")
JSON_TYPES = {"float": "number", "int": "integer", "bool": "boolean", "dict": "object", "list": "array"}


@dataclass
class Bench:
    """`added` names tools that were made for this request."""

    request: ResearchRequest
    options: ResearchOptions
    added: Sequence[str] = ()
    progress: Callable[[str], None] = lambda step: None

    def __post_init__(self) -> None:
        self.root = self.options.out
        self.workspace = Workspace(self.options.workspace)
        self.trusted = {tool.name: tool for tool in self.workspace.tools()}
        waiting = [name for name in self.added if name not in self.trusted and self.options.candidates]
        self.candidates = {name: passed_candidate(self.workspace, name) for name in waiting}

    def check(self) -> None:
        """Raise if no analysis could succeed."""
        backend()
        Library(self.request.papers)
        for name in self.request.tools:
            if not has_magic(name):
                self.workspace.trusted(name)
        if not self.tools():
            raise ClaimtieError(
                f"no trusted tool matches {', '.join(self.request.tools)}: see `claimtie tool list`"
            )

    def tools(self) -> list[Tool]:
        patterns = [*self.request.tools, *self.added]
        offered = []
        for name, tool in (self.trusted | self.candidates).items():
            if (
                any(fnmatchcase(name, p) for p in patterns)
                and (signature := read_signature(tool)).kind == "tool"
            ):
                offered.append(Tool(_spec(name, signature), partial(self._run, name, signature)))
        return offered

    def entries(self) -> list[LedgerEntry]:
        """The ledger without repeats, and without the calls of tools that were since changed or revoked."""
        current = {}
        for entry in read_ledger(self.root / LEDGER_NAME):
            tool = self.trusted.get(entry.tool) or self.candidates.get(entry.tool)
            if tool and tool.hash == entry.tool_hash:
                key = json.dumps([entry.tool, entry.arguments, entry.output, entry.error], sort_keys=True)
                current[key] = entry.model_copy(update={"tool_status": tool.status})
        return list(current.values())

    def with_defaults(self) -> list[LedgerEntry]:
        """The entries, with the numeric defaults that each call ran with among its arguments."""
        entries = self.entries()
        for entry in entries:
            parameters = read_signature((self.trusted | self.candidates)[entry.tool]).parameters
            defaults = {
                p.name: float(p.default) for p in parameters if p.default and DECIMAL.fullmatch(p.default)
            }
            entry.arguments = {**defaults, **entry.arguments}
        return entries

    def changed_inputs(self) -> list[str]:
        """The request's files that differ from what a recorded call read."""
        read = {(file, digest) for entry in self.entries() for file, digest in entry.inputs.items()}
        return sorted(
            file for file, digest in read if Path(file).is_absolute() and not self._is(file, digest)
        )

    def shown(self, value: JsonValue, digits: int = SHOWN_DIGITS) -> str:
        """As JSON, with inputs under their names, so that no path of this machine reaches a model."""
        text = json.dumps(value, ensure_ascii=False)
        for name, path in sorted(self.request.inputs.items(), key=lambda item: -len(item[1])):
            text = text.replace(
                json.dumps(path, ensure_ascii=False)[1:-1], json.dumps(name, ensure_ascii=False)[1:-1]
            )
        rounded = json.loads(text, parse_float=lambda number: float(f"{float(number):.{digits}g}"))
        return mask(json.dumps(rounded, ensure_ascii=False))

    def _run(self, name: str, signature: Signature, /, **arguments: JsonValue) -> str:
        for parameter in signature.parameters:
            if parameter.role == "input" and parameter.name in arguments:
                arguments[parameter.name] = each_path(arguments[parameter.name], self._located)
        entry = self._earlier(name, arguments) or self._call(name, arguments)
        if entry.error:
            raise ClaimtieError(entry.error)
        return self.shown(entry.output)

    def _located(self, named: str) -> str:
        first, _, rest = named.partition("/")
        if first in self.request.inputs:
            return str(Path(self.request.inputs[first], rest))
        if Path(named).is_absolute() or not (self.root / named).exists():
            raise ClaimtieError(f"{named} is neither an input nor a file that a tool wrote")
        return named

    def _earlier(self, name: str, arguments: dict[str, JsonValue]) -> LedgerEntry | None:
        """The same call, if its files are as it left them. A resumed run repeats no work.

        A candidate's call is made again after the promotion, since the audit goes by the ledger's status.
        """
        recorded = {entry.id: entry.tool_status for entry in read_ledger(self.root / LEDGER_NAME)}
        for entry in (entry for entry in self.entries() if entry.tool_status == recorded[entry.id]):
            made = {file: digest for file, digest in entry.inputs.items() if not Path(file).is_absolute()}
            same = (entry.tool, entry.arguments, entry.error) == (name, arguments, None)
            if same and all(self._is(*file) for file in (made | entry.files).items()):
                return entry
        return None

    def _call(self, name: str, arguments: dict[str, JsonValue]) -> LedgerEntry:
        if len(self.entries()) >= self.options.max_calls:
            raise ClaimtieError("the budget of tool calls is spent: finish with the results that you have")
        self.progress(f"calling {name}")
        readable = [Path(path) for path in self.request.inputs.values()]
        candidate = name in self.candidates
        return call(self.workspace, name, arguments, root=self.root, readable=readable, candidate=candidate)

    def _is(self, file: str, digest: str) -> bool:
        return (self.root / file).is_file() and hash_file(self.root / file) == digest


def _spec(name: str, signature: Signature) -> ToolSpec:
    properties = {
        p.name: _schema(p.annotation)
        | ({} if p.default in (None, "None") else {"description": f"default {p.default}"})
        for p in signature.parameters
    }
    required = [parameter.name for parameter in signature.parameters if parameter.default is None]
    parameters = {"type": "object", "properties": properties, "required": required}
    return ToolSpec(name=name, description=" ".join(signature.doc.split()), parameters=parameters)


def _schema(annotation: str) -> dict[str, Any]:
    outer, _, inner = annotation.removesuffix(" | None").removesuffix("]").partition("[")
    if outer == "Literal":
        return {"type": "string", "description": f"one of {inner}"}
    kind = JSON_TYPES.get(outer, "string")
    return {"type": kind, "items": _schema(inner)} if kind == "array" else {"type": kind}
