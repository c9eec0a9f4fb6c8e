"""A guest program's request and answer, which are files in the folder that its argument names."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any


def serve(program: Callable[[dict[str, Any]], object]) -> None:
    folder = Path(sys.argv[1])
    answer = program(json.loads((folder / "request.json").read_bytes()))
    (folder / "answer.json").write_text(json.dumps(answer), encoding="utf-8")
