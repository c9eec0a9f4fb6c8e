"""The 14 published Cyg X-1 quantities on a simulation, and the cost beside ixpeobssim's own analysis.

ixpeobssim is run as a program, from a virtual environment of its own.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.ixpe.calling import CYG_X1, EDGES, use
from claimtie.readers.request import READY
from claimtie.sandbox.staging import staged
from claimtie.schema.errors import ClaimtieError
from claimtie.toolkit.ledger import read_ledger
from claimtie.toolkit.workspace import Workspace

# Seconds, start and seed.
OBSERVATIONS = {"01002901": (242_000, "2022-05-15", 1), "01250101": (86_000, "2022-06-18", 11)}
RESPONSES = "ixpe:obssim20211209:v13"
FIT_EDGES = [2 + step / 2 for step in range(13)]
MAX_MEGABYTES = 1000
# Run in a process of its own, to be timed and weighed. The sandbox hides its children's use from `wait4`.
IN_PROCESS = """
import importlib, json, pathlib, sys
for line in open(sys.argv[1]):
    entry = json.loads(line)
    given = entry["arguments"]
    for name in given.keys() & {"observation", "responses", "out", "published", "ledger"}:
        given[name] = pathlib.Path(given[name])
    if "selections" in given:
        given["selections"] = list(map(pathlib.Path, given["selections"]))
    getattr(importlib.import_module("trusted." + entry["tool"]), entry["tool"])(**given)
"""


def simulate(folder: Path, programs: Path) -> None:
    for obsid, (seconds, start, seed) in OBSERVATIONS.items():
        if len(list(folder.glob(f"{obsid}/*_du?.fits"))) < 3:
            (folder / obsid).mkdir(parents=True, exist_ok=True)
            source = Path(__file__).with_name("cygx1_source.py")
            settings = f"--irfname {RESPONSES} --duration {seconds} --startdate {start} --seed {seed}"
            files = ["--configfile", source, "--outfile", folder / obsid / f"ixpe{obsid}"]
            command = [
                programs / "xpobssim",
                *files,
                *settings.split(),
                "--saa",
                "False",
                "--occult",
                "False",
            ]
            _cost([command], folder, SIMULATED_OBSID=obsid)


def on_simulation(
    folder: Path, responses: Path, programs: Path, root: Path, misses: list[str]
) -> dict[str, Any]:
    began = time.perf_counter()
    compared = _measure(folder, responses, root)
    sandboxed = time.perf_counter() - began
    with staged(Workspace(root).tools()) as library:
        ours = _cost([[sys.executable, "-c", IN_PROCESS, "ledger.jsonl"]], root, PYTHONPATH=str(library))
    theirs = _cost(_their_commands(folder, programs, root), root)
    sigmas = {
        f"{name.removesuffix(' difference (sigma)')} {source} {band}": value
        for source in (*OBSERVATIONS, "combined")
        for band, values in compared[source].items()
        for name, value in values.items()
        if name.endswith("(sigma)")
    }
    misses += compared["warnings"]
    if ours["peak MB"] >= MAX_MEGABYTES:
        misses.append(f"the tools took {ours['peak MB']} MB")
    if sandboxed > theirs["wall seconds"] or ours["CPU seconds"] > theirs["CPU seconds"]:
        misses.append("the tools were slower than ixpeobssim")
    selections = [entry.output for entry in read_ledger(root / "ledger.jsonl")][: len(OBSERVATIONS)]
    return {
        "events selected": sum(
            each[obsid]["2-8 keV"]["counts"] for each, obsid in zip(selections, OBSERVATIONS, strict=True)
        ),
        "quantities compared": compared["compared"],
        "quantities within 3 sigma": compared["agreeing"],
        "largest difference in sigma": max(map(abs, sigmas.values())),
        "difference in sigma": sigmas,
        "claimtie": ours | {"wall seconds with sandbox and hashing": round(sandboxed, 1)},
        "ixpeobssim": theirs,
    }


def _measure(folder: Path, responses: Path, root: Path) -> Any:
    region = {**CYG_X1, "radius_arcsec": 80, "background_arcsec": [150, 310]}
    selections = [f"{obsid}.npz" for obsid in OBSERVATIONS]
    for obsid, out in zip(OBSERVATIONS, selections, strict=True):
        use(root, "ixpe_select_events", observation=folder / obsid, responses=responses, out=out, **region)
    use(root, "ixpe_polarisation", selections=selections, edges_kev=EDGES)
    use(root, "ixpe_energy_fit", selections=selections[:1], edges_kev=FIT_EDGES)
    return use(root, "ixpe_compare", published=READY / "ixpe/requests/cygx1.csv", ledger="ledger.jsonl")


def _their_commands(folder: Path, programs: Path, root: Path) -> list[list[Any]]:
    """Selects the same two regions, and bins each in the four bands. It subtracts and fits nothing."""
    events = []
    for file in sorted(folder.glob("*/*_du?.fits")):
        events.append(root / file.name)
        events[-1].symlink_to(file)
    commands = []
    for suffix, region in (("source", ["--rad", 80 / 60]), ("back", ["--innerrad", 2.5, "--rad", 310 / 60])):
        commands.append([programs / "xpselect", *events, *region, "--suffix", suffix])
    selected = [file.with_stem(f"{file.stem}_{suffix}") for file in events for suffix in ("source", "back")]
    binning = ["--algorithm", "PCUBE", "--ebinalg", "LIST", "--ebinning", json.dumps(EDGES)]
    return [*commands, [programs / "xpbin", *selected, *binning, "--irfname", RESPONSES]]


def _cost(commands: Sequence[Sequence[Any]], folder: Path, **variables: str) -> dict[str, float]:
    began, cpu, peak = time.perf_counter(), 0.0, 0
    environment = os.environ | {"OMP_NUM_THREADS": "1", "MPLBACKEND": "agg"} | variables
    for command in commands:
        with (folder / "output.log").open("wb") as log:
            process = subprocess.Popen(
                list(map(str, command)), cwd=folder, env=environment, stdout=log, stderr=log
            )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise ClaimtieError(f"{command[0]} failed: {(folder / 'output.log').read_text()[-1000:]}")
        cpu, peak = cpu + usage.ru_utime + usage.ru_stime, max(peak, usage.ru_maxrss)
    wall = time.perf_counter() - began
    return {"wall seconds": round(wall, 1), "CPU seconds": round(cpu, 1), "peak MB": round(peak * 1024 / 1e6)}
