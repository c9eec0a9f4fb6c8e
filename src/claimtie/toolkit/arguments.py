"""Turns NAME=VALUE words into a tool's arguments, by the types that the tool declares."""

import json
import re
from collections.abc import Sequence

from pydantic import JsonValue

from claimtie.schema.errors import ClaimtieError
from claimtie.schema.tool import Signature

TEXT_TYPE = re.compile(r"(Optional\[)?(None \| )?(str|(pathlib\.)?Path|Literal\[['\"])")


def parse_arguments(signature: Signature, words: Sequence[str]) -> dict[str, JsonValue]:
    """A value is JSON, unless its parameter takes text: a column called 2020 stays "2020"."""
    types = {parameter.name: parameter.annotation for parameter in signature.parameters}
    arguments: dict[str, JsonValue] = {}
    for word in words:
        name, equals, text = word.partition("=")
        if not equals or name in arguments:
            raise ClaimtieError(f"cannot read {word!r}: give each argument once, as NAME=VALUE")
        try:
            is_text = name not in types or TEXT_TYPE.match(types[name])
            arguments[name] = text if is_text else json.loads(text)
            json.dumps(arguments[name], allow_nan=False)
        except (ValueError, RecursionError) as error:
            raise ClaimtieError(
                f'{name} takes {types[name]} as JSON, such as 0.5, true or ["a", "b"], not {text[:80]!r}'
            ) from error
    return arguments
