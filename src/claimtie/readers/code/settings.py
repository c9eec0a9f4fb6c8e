"""YAML, JSON and TOML configs as values, so that a number typed there is followed like one in the code."""

import ast
import tomllib

import yaml

from claimtie.readers.code.source import Source
from claimtie.readers.code.values import (
    PLAIN,
    Box,
    Kind,
    Origin,
    Value,
    constant,
    number,
    reference,
    sequence,
)

MAX_CHARACTERS = 20_000  # a longer file is data, and the parser is slow
MAX_NODES = 2000  # aliases can make a short file endless


def read_settings(file: str, text: str) -> tuple[Source, Value] | None:
    """None for a file that is too long or does not parse, which code then reads as data."""
    if file.endswith(".toml"):
        return _read_toml(file, text) if len(text) <= MAX_CHARACTERS else None
    try:
        root = yaml.compose(text) if len(text) <= MAX_CHARACTERS else None
        if not isinstance(root, yaml.MappingNode):
            return None
        return Source(file, ast.Module([], []), text.splitlines()), _value(file, root, [MAX_NODES])
    except (yaml.YAMLError, RecursionError):
        return None


def _read_toml(file: str, text: str) -> tuple[Source, Value] | None:
    lines = text.splitlines()

    def value(item: object) -> Value:
        if isinstance(item, dict):
            return reference(Box("dict", {key: value(inner) for key, inner in item.items()}))
        if isinstance(item, list):
            return sequence(map(value, item))
        if isinstance(item, bool) or not isinstance(item, int | float):
            return constant(item) if isinstance(item, str) else PLAIN
        line = next((n for n, text in enumerate(lines, 1) if str(item) in text), 1)
        return number(item, Origin(Kind.TYPED, file, line, item))

    try:
        return Source(file, ast.Module([], []), lines), value(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError):
        return None


def _value(file: str, node: yaml.Node, allowance: list[int]) -> Value:
    allowance[0] -= 1
    if allowance[0] < 0:
        return PLAIN
    if isinstance(node, yaml.MappingNode):
        return reference(
            Box(
                "dict",
                {
                    str(key.value)[:80]: _value(file, item, allowance)
                    for key, item in node.value
                    if isinstance(key, yaml.ScalarNode)
                },
            )
        )
    if isinstance(node, yaml.SequenceNode):
        return reference(
            Box("list", {index: _value(file, item, allowance) for index, item in enumerate(node.value)})
        )
    if node.tag.endswith((":bool", ":null")):
        return PLAIN
    try:
        item = int(node.value) if node.tag.endswith(":int") else float(node.value)
    except ValueError:
        return constant(node.value)
    return number(item, Origin(Kind.TYPED, file, node.start_mark.line + 1, item))
