"""Which files a reviewer should meet first, by their paths alone: no gate's result may steer it."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath

TELLING = re.compile(r"run|main|exp|eval|metric|result|summary|final|score|bench|train|table|baseline|readme")
INCIDENTAL = re.compile(
    r"(?<![a-z])(tests?|setup|init|docs?|cache|archive|backup|old|templates?|checkpoints?)(?![a-z])"
)
PLUMBING = re.compile(r"plot|visuali[sz]|figure|logg|\.(sh|bash|slurm|sbatch|bat|ps1)$")
ALIKE_IN_A_TURN = 8  # enough for the seeds or runs behind one table


def ranked(paths: Iterable[str]) -> list[str]:
    """Folders take turns, so that no sweep crowds out the rest. run_1 and run_2 count as one."""
    ordered = sorted(paths, key=lambda path: (-_weight(path), path.count("/"), path))
    met: Counter[str] = Counter()
    turns = {}
    for path in ordered:
        shape = re.sub(r"\d+", "", path.rpartition("/")[0])
        turns[path] = met[shape] // ALIKE_IN_A_TURN
        met[shape] += 1
    return sorted(ordered, key=turns.__getitem__)


def _weight(path: str) -> int:
    name = PurePosixPath(path.lower()).name
    return (
        bool(TELLING.search(name)) - bool(PLUMBING.search(name)) - 2 * bool(INCIDENTAL.search(path.lower()))
    )
