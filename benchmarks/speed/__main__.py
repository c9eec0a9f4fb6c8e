"""python -m benchmarks.speed --clones DIR --adduce PROGRAM"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import claimtie
from benchmarks.field.projects import FieldSet
from benchmarks.figures import save_figures
from benchmarks.speed.projects import write_large_project, write_project

CLAIMTIE = str(Path(sys.executable).with_name("claimtie"))
REPEATS = 3
BASE_SIZES = {"claims": 200, "values": 2000, "code": 40}


def whole_process(*command: object) -> tuple[float, float]:
    """Wall seconds and peak MB."""
    began = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), process.args)
    return time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6


def beside_adduce(roots: list[Path], adduce: str, scratch: Path) -> dict[str, float]:
    """The tools take turns, so that a busy moment costs both."""
    rounds = []
    for turn in range(REPEATS):
        ours = theirs = 0.0
        for root in roots:
            ours += whole_process(CLAIMTIE, "audit", root, "--reviewer", "none", "--out", scratch / "out")[0]
            theirs += whole_process(adduce, "check", root)[0]
        batch = whole_process(CLAIMTIE, "batch", *roots, "--reviewer", "none", "--out", scratch / str(turn))[
            0
        ]
        rounds.append((ours, theirs, batch))
    ours, theirs, batch = map(median, zip(*rounds, strict=True))
    return {
        "audit_seconds": ours,
        "adduce_seconds": theirs,
        "batch_seconds": batch,
        "audit_over_adduce": ours / theirs,
        "batch_over_adduce": batch / theirs,
    }


def scaling(scratch: Path) -> dict[str, float]:
    """In one process, so that start-up does not hide the growth."""

    def seconds(root: Path) -> float:
        times = []
        for _ in range(REPEATS):
            began = time.process_time()
            claimtie.audit(root, reviewer="none")
            times.append(time.process_time() - began)
        return min(times)

    base = seconds(write_project(scratch / "base", **BASE_SIZES))
    grown = {part: {**BASE_SIZES, part: size * 10} for part, size in BASE_SIZES.items()}
    grown["everything"] = {part: size * 10 for part, size in BASE_SIZES.items()}
    return {part: seconds(write_project(scratch / part, **sizes)) / base for part, sizes in grown.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clones", type=Path, required=True, help="folder of the field set's clones")
    parser.add_argument("--adduce", default="adduce", help="the adduce program")
    arguments = parser.parse_args()
    field = FieldSet.load()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["CLAIMTIE_STATE_DIR"] = str(scratch / "state")
        roots = [field.checkout(project, arguments.clones, scratch / "field") for project in field.projects]
        large = write_large_project(scratch / "large", 10**9)
        seconds, megabytes = whole_process(CLAIMTIE, "audit", large, "--reviewer", "none")
        figures = {
            "field_set": beside_adduce(roots, arguments.adduce, scratch),
            "help": {"seconds": median(whole_process(CLAIMTIE, "--help")[0] for _ in range(9))},
            "one_gigabyte": {"seconds": seconds, "peak_memory_mb": megabytes},
            "time_factor_for_tenfold": scaling(scratch),
        }
    rounded = {group: {key: round(value, 3) for key, value in row.items()} for group, row in figures.items()}
    save_figures("speed", {**rounded})
    print(json.dumps(rounded, indent=1))


if __name__ == "__main__":
    main()
