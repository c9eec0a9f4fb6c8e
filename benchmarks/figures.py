"""Where each benchmark keeps its measured figures. CI audits the docs against these files."""

import json
from pathlib import Path

from claimtie.store.atomic import write_atomic

RESULTS = Path(__file__).parent / "results"


def save_figures(name: str, figures: dict[str, object]) -> None:
    write_atomic(RESULTS / f"{name}.json", json.dumps({"schema_version": 1, **figures}, indent=1) + "\n")
