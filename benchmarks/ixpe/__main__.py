"""python -m benchmarks.ixpe --data DIR [--simulation DIR --ixpeobssim VENV]"""

import json
import sys
import tempfile
from pathlib import Path

from cyclopts import App

from benchmarks.figures import save_figures
from benchmarks.ixpe.cygx1 import on_simulation, simulate
from benchmarks.ixpe.oracle import against_oracle, on_magnetar
from claimtie.schema.errors import ClaimtieError

app = App(result_action="sys_exit")


@app.default
def main(*, data: Path, simulation: Path | None = None, ixpeobssim: Path | None = None) -> int:
    """Check the IXPE tools, and exit 1 on a miss.

    Parameters
    ----------
    data: A folder with sim/ (events and oracle.json), irf/ and real_01003199/.
    simulation: Measure Cyg X-1 instead, on the simulation in this folder. It is made if absent (1.8 GB).
    ixpeobssim: A virtual environment that holds ixpeobssim, for --simulation.
    """
    if (simulation is None) != (ixpeobssim is None):
        sys.exit("--simulation and --ixpeobssim need each other")
    data = data.resolve()
    misses: list[str] = []
    try:
        with tempfile.TemporaryDirectory(prefix="claimtie-") as scratch:
            root = Path(scratch)
            if simulation and ixpeobssim:
                folder, programs = simulation.resolve(), ixpeobssim.resolve() / "bin"
                simulate(folder, programs)
                name, figures = "ixpe_cygx1", on_simulation(folder, data / "irf", programs, root, misses)
            else:
                name = "ixpe"
                figures = {
                    "oracle": against_oracle(data, root, misses),
                    "magnetar": on_magnetar(data, root, misses),
                }
    except (ClaimtieError, OSError) as error:
        sys.exit(str(error))
    print(json.dumps(figures, indent=1), *(f"MISS: {miss}" for miss in misses), sep="\n")
    if not misses:
        save_figures(name, figures)
    return int(bool(misses))


app()
