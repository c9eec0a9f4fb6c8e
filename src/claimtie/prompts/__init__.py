"""Prompts, as strict Jinja templates beside this file.

`render("refiner", claims=...)` fills refiner.md.j2; a value that is missing is an error. Put audited
text through `{{ text | fenced }}`. Keep times and absolute paths out, or stored replies will not match.
"""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment


def render(name: str, /, **values: object) -> str:
    return _environment().get_template(f"{name}.md.j2").render(values).strip() + "\n"


def fenced(text: object) -> str:
    """`text` in a code fence that nothing in it can close."""
    fence = "`" * (1 + max(map(len, re.findall("``+", str(text))), default=2))
    return f"{fence}\n{str(text).rstrip()}\n{fence}"


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("claimtie", "prompts"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["fenced"] = fenced
    return environment
