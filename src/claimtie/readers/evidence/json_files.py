"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from claimtie.readers.evidence.rows import MAX_NAME_CHARACTERS
from claimtie.readers.evidence.tree import Mapping, Tree
from claimtie.readers.folder import Folder
from claimtie.schema.errors import UnreadableError
from claimtie.schema.evidence import Evidence

LEDGER_FORMAT = "claimtie-ledger"
LEDGER_VERSION = 1
_STRUCTURE = re.compile(r'"(?:[^"\\]++|\\.)*+"(\s*:)?|[{}]')


def _key_lines(text: str) -> Iterator[list[int]]:
    """For each object, in the order in which they close, the lines of its keys."""
    open_objects: list[list[int]] = []
    line, counted = 1, 0
    line_end = "\n" if "\n" in text else "\r"
    for match in _STRUCTURE.finditer(text):
        if match.lastindex:
            line += text.count(line_end, counted, match.end())
            counted = match.end()
            open_objects[-1].append(line)
        elif match[0] == "{":
            open_objects.append([])
        elif match[0] == "}":
            yield open_objects.pop()


def load(text: str) -> Any:
    lines = _key_lines(text)

    def mapping(pairs: list[tuple[str, Any]]) -> Mapping:
        result = Mapping(pairs)
        result.lines = {key: line for (key, _), line in zip(pairs, next(lines), strict=True)}
        return result

    return json.loads(text, object_pairs_hook=mapping, strict=False)


def read_json(folder: Folder, file: str) -> Iterator[Evidence]:
    text = folder.text(file, keep=False)
    try:
        document = load(text) if text.strip() else None
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            return read_json_lines(folder, file)
        raise UnreadableError(f"it is not valid JSON at line {error.lineno}: {error.msg}") from error
    if isinstance(document, dict) and document.get("format") == LEDGER_FORMAT:
        return _read_ledger(file, [(document, 1)])
    return Tree(file).walk(document, line=1)


def _records(folder: Folder, file: str) -> Iterator[tuple[dict[str, Any], int]]:
    """A last line that breaks off is passed over: that is how a killed run leaves its file."""
    broken = None
    lines = chain.from_iterable(block.removesuffix("\n").split("\n") for block in folder.blocks(file))
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if broken:
            raise broken
        try:
            record = json.loads(line, strict=False)
        except json.JSONDecodeError as error:
            broken = UnreadableError(f"it is not valid JSON at line {number}: {error.msg}")
            if number == 1:
                raise broken from error
        else:
            yield record if isinstance(record, dict) else {"value": record}, number


def read_json_lines(folder: Folder, file: str) -> Iterator[Evidence]:
    records = _records(folder, file)
    first = list(islice(records, 1))
    if first and first[0][0].get("format") == LEDGER_FORMAT:
        return _read_ledger(file, chain(first, records))
    return Tree(file).records(chain(first, records), ())


def ledger_lines(folder: Folder, file: str) -> Iterator[tuple[dict[str, Any], int]]:
    """The entries of a ledger, each with its line."""
    return (record for record in _records(folder, file) if record[0].get("format") == LEDGER_FORMAT)


def _read_ledger(file: str, entries: Iterable[tuple[dict[str, Any], int]]) -> Iterator[Evidence]:
    """Only what a tool returned is evidence: its caller can put any number in the arguments."""
    tree = Tree(file)
    for entry, line in entries:
        if entry.get("version") != LEDGER_VERSION:
            raise UnreadableError(f"line {line} is of another ledger version: upgrade claimtie")
        if entry.get("error") is None:
            words = [
                f"{name}={value}"
                for name, value in entry["arguments"].items()
                if isinstance(value, str) and len(value) <= MAX_NAME_CHARACTERS
            ]
            yield from tree.walk(entry["output"], (entry["id"], entry["tool"], *words), line)
