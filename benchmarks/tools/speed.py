"""Times `claimtie tool check` on a shipped tool of some 50 lines, whose tests import scipy."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from benchmarks.figures import save_figures
from claimtie.toolkit import shipped

RUNS = 3


def main() -> None:
    folder = shipped.folders()["compare_groups"]
    command = [
        sys.executable,
        "-c",
        "from claimtie.cli.app import main; main()",
        "tool",
        "check",
        str(folder),
    ]
    seconds = []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as state:
            began = time.monotonic()
            subprocess.run(
                command, check=True, capture_output=True, env={**os.environ, "CLAIMTIE_STATE_DIR": state}
            )
            seconds.append(time.monotonic() - began)
    figures = {
        "tool_lines": len((folder / "tool.py").read_text().splitlines()),
        "median_seconds": round(statistics.median(seconds), 1),
        "cores": os.cpu_count(),
        "load_average": round(os.getloadavg()[0], 1),
    }
    print(figures)
    save_figures("tools_speed", {**figures})


if __name__ == "__main__":
    main()
