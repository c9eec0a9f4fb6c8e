"""What a notebook's cells printed."""

import re
from collections.abc import Iterator

from claimtie.readers.evidence.json_files import load
from claimtie.readers.evidence.logs import read_text
from claimtie.readers.evidence.rows import MAX_NAME_CHARACTERS
from claimtie.readers.evidence.tree import Mapping
from claimtie.readers.evidence.values import parse_value
from claimtie.readers.folder import Folder
from claimtie.schema.evidence import Evidence


def _joined(text: str | list[str]) -> str:
    return text if isinstance(text, str) else "".join(text)


def read_notebook(folder: Folder, file: str) -> Iterator[Evidence]:
    """Lines are those of the notebook's file."""
    source = folder.text(file, keep=False)
    one_line = "\n" not in source.strip()
    for number, cell in enumerate(load(source).get("cells", []), 1):
        expression = _joined(cell.get("source", "")).strip().rpartition("\n")[2][:MAX_NAME_CHARACTERS]
        for output in cell.get("outputs", []):
            holder: Mapping = output.get("data", output)
            key = "text" if "text" in holder else "text/plain"
            text = _joined(holder.get(key, ""))
            if not text or text.startswith("<"):  # the name of an object, such as a figure
                continue
            for value in _read_output(file, text, expression):
                spread_out = isinstance(holder[key], list) and not one_line
                first = holder.lines[key]
                value.line = first + (value.line or 0) * spread_out
                value.lines = tuple(first + line * spread_out for line in value.lines)
                value.cell, value.path = number, (f"[{number}]", *value.path)
                yield value


def _read_output(file: str, text: str, expression: str) -> Iterator[Evidence]:
    """A bare value is named by the expression that ends its cell."""
    if printed := parse_value(re.sub(r"^(?:np\.\w+|tensor|array)\((.*)\)$", r"\1", text.strip())):
        yield Evidence(file, (expression,), printed.value, 1, printed.step, printed.unit)
    else:
        yield from read_text(file, [text])
