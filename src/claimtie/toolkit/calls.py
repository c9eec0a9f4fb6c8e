"""Calls a trusted tool in the sandbox, and records the call."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from pydantic import JsonValue

from claimtie.readers.signature import read_signature
from claimtie.sandbox import Limits
from claimtie.sandbox.staging import run_guest
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.ledger import LedgerEntry
from claimtie.schema.tool import Signature
from claimtie.toolkit.call_files import CWD, CallFiles, each_path
from claimtie.toolkit.checking import passed_candidate
from claimtie.toolkit.ledger import LEDGER_NAME, read_ledger, record
from claimtie.toolkit.workspace import Workspace

DEFAULT_LIMITS = Limits(seconds=600)


def call(
    workspace: Workspace,
    name: str,
    arguments: Mapping[str, JsonValue],
    *,
    root: Path,
    readable: Sequence[Path] = (),
    ledger: Path | None = None,
    python: str | Path | None = None,
    limits: Limits = DEFAULT_LIMITS,
    candidate: bool = False,
) -> LedgerEntry:
    """Run the tool `name` and append the call to `ledger`, by default root/ledger.jsonl.

    A parameter names files if it is annotated with Path (alone, or in a list or dict), or is a str called
    `path`, `*_path`, `*_file` or the like. It is an output if its name holds the word `out` or `output`.
    Paths are relative to `root`. Inputs must lie under `root` or one of `readable`, and are bound read-only;
    outputs are copied under `root` if the call succeeds.

    An argument may hold {"$component": NAME, "arguments": {...}}, which becomes an instance of that trusted
    component. An untrusted tool or a bad argument raises ClaimtieError. If the tool itself fails, the entry
    has `error` set. With `candidate`, it runs toolkit/NAME, if nothing stopped it at its present hash.
    """
    tool = passed_candidate(workspace, name) if candidate else workspace.trusted(name)
    signature = read_signature(tool)
    _check_arguments(signature, arguments)
    tools = [tool, *(workspace.trusted(each) for each in _components(dict(arguments)))]
    ledger = ledger or root / LEDGER_NAME
    read_ledger(ledger)
    given = [parameter for parameter in signature.parameters if parameter.name in arguments]
    with tempfile.TemporaryDirectory(prefix="claimtie-") as scratch:
        files = CallFiles(root.resolve(), readable, Path(scratch))
        places = {"input": files.add_input, "output": files.add_output}
        placed = {p.name: each_path(arguments[p.name], places[p.role]) for p in given if p.role != "value"}
        _protect(files, ledger)
        entry = LedgerEntry(
            id="",
            time=datetime.now(UTC).isoformat(timespec="seconds"),
            tool=name,
            tool_hash=tool.hash,
            tool_status="candidate" if candidate else "shipped" if tool.status == "shipped" else "trusted",
            imports={t.name: t.hash for each in tools for t in (each, *each.imports) if t.name != name},
            arguments=dict(arguments),
            inputs=files.input_hashes(),
        )
        request = {
            "tool": name,
            "entries": {each.name: read_signature(each).name for each in tools},
            "arguments": {**arguments, **placed},
            "paths": [p.name for p in given if "Path" in p.annotation],
        }
        answer, outcome = run_guest(
            "call",
            request,
            tools,
            read_only=files.binds,
            writable={CWD: files.scratch},
            python=python,
            limits=limits,
        )
        if not outcome.ok or not isinstance(answer, dict):
            entry.error = outcome.cause
        elif "error" in answer:
            entry.error = str(answer["error"])
        elif stray := files.undeclared():
            entry.error = f"it wrote {stray[0]}, which no argument declares as an output"
        elif files.input_hashes() != entry.inputs:
            entry.error = "an input changed while the tool ran"
        else:
            entry.output, entry.files = answer.get("output"), files.deliver()
    return record(ledger, entry)


def _check_arguments(signature: Signature, arguments: Mapping[str, JsonValue]) -> None:
    if signature.kind == "component":
        raise ClaimtieError(f"{signature.name} is a component: pass it to a tool that has its slot")
    names = [parameter.name for parameter in signature.parameters]
    if unknown := [name for name in arguments if name not in names]:
        raise ClaimtieError(f"{signature.name} has no argument {unknown[0]}: it takes {', '.join(names)}")
    if missing := [p.name for p in signature.parameters if p.default is None and p.name not in arguments]:
        raise ClaimtieError(f"{signature.name} needs {', '.join(missing)}")


def _protect(files: CallFiles, ledger: Path) -> None:
    kept = [ledger.resolve(), *files.inputs.values()]
    for output in files.outputs:
        if any(path.is_relative_to(files.root / output) for path in kept):
            raise ClaimtieError(f"writing {output} could replace an input or the ledger: choose another name")


def _components(value: JsonValue) -> Iterator[str]:
    if isinstance(value, dict) and "$component" in value:
        yield str(value["$component"])
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _components(item)
