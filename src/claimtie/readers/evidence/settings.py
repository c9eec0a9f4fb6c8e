"""YAML and TOML."""

import re
import tomllib
from collections.abc import Iterator

import yaml

from claimtie.readers.evidence.tree import Mapping, Tree
from claimtie.readers.evidence.values import parse_value
from claimtie.readers.folder import Folder
from claimtie.schema.errors import UnreadableError
from claimtie.schema.evidence import Evidence

MAX_YAML_BYTES = 5 * 2**20  # the parser reads some 100 kB a second
_TOML_KEY = re.compile(r"""\s*(?:\[+(?P<table>[^\[\]=,]+)\]+\s*(?:#.*)?$|(?P<key>[\w."' -]+)=)""")


def read_yaml(folder: Folder, file: str) -> Iterator[Evidence]:
    """Nodes are read and never constructed, so no tag runs any code."""
    folder.locate(file, MAX_YAML_BYTES)
    nodes = list(yaml.compose_all(folder.text(file, keep=False), yaml.SafeLoader))
    seen: dict[int, object] = {}
    documents = [_plain(node, seen) for node in nodes]
    return Tree(file).walk(documents[0] if len(documents) == 1 else documents, line=1)


def _plain(node: yaml.Node, seen: dict[int, object]) -> object:
    if id(node) in seen:
        return seen[id(node)]
    value: object
    if isinstance(node, yaml.MappingNode):
        value = mapping = Mapping()
        mapping.lines = {}
        for key, item in node.value:
            name, content = key.value if isinstance(key.value, str) else "?", _plain(item, seen)
            if name == "<<" and isinstance(content, Mapping):
                mapping.update({**content, **mapping})
                mapping.lines = content.lines | mapping.lines
            else:
                mapping[name], mapping.lines[name] = content, item.start_mark.line + 1
    elif isinstance(node, yaml.SequenceNode):
        value = [_plain(item, seen) for item in node.value]
    else:
        digits = node.value.replace("_", "") if node.tag.endswith((":int", ":float")) else node.value
        printed = parse_value(digits)
        value = printed.value if printed and not (printed.unit or printed.spread) else node.value
    seen[id(node)] = value
    return value


def read_toml(folder: Folder, file: str) -> Iterator[Evidence]:
    text = folder.text(file, keep=False)
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UnreadableError(f"it is not valid TOML: {error}") from error
    lines: dict[tuple[str, ...], list[int]] = {}
    table: tuple[str, ...] = ()
    for number, line in enumerate(text.split("\n"), 1):
        if match := _TOML_KEY.match(line[:500]):
            parts = tuple(part.strip(" \"'") for part in (match["table"] or match["key"]).split("."))
            if match["table"]:
                table = parts
            else:
                lines.setdefault((*table, *parts), []).append(number)
    return Tree(file).walk(_with_lines(document, (), {key: iter(at) for key, at in lines.items()}))


def _with_lines(node: object, path: tuple[str, ...], lines: dict[tuple[str, ...], Iterator[int]]) -> object:
    """tomllib gives no places, so each key takes the next line on which it is assigned."""
    if isinstance(node, list):
        return [_with_lines(item, path, lines) for item in node]
    if not isinstance(node, dict):
        return node
    mapping = Mapping({key: _with_lines(value, (*path, key), lines) for key, value in node.items()})
    mapping.lines = {key: line for key in node if (line := next(lines.get((*path, key), iter(())), None))}
    return mapping
