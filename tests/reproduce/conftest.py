import json

import numpy as np
import pytest


@pytest.fixture
def engines(tmp_path):
    """Made-up engines in FD001's layout: two sensors drift towards failure, and the rest are noise."""
    random = np.random.default_rng(0)
    folder = tmp_path / "data" / "CMAPSSData"
    folder.mkdir(parents=True)

    def engine(number, life, seen):
        cycles = np.arange(1, seen + 1)
        sensors = random.normal(500, 0.1, (seen, 24))
        sensors[:, 4:6] += (life - cycles)[:, None] / 10
        return np.column_stack([np.full(seen, number), cycles, sensors])

    np.savetxt(folder / "train_FD001.txt", np.vstack([engine(n, 30 + n, 30 + n) for n in range(1, 9)]), "%g")
    np.savetxt(folder / "test_FD001.txt", np.vstack([engine(n, 35, 7 * n) for n in range(1, 5)]), "%g")
    np.savetxt(folder / "RUL_FD001.txt", [35 - 7 * n for n in range(1, 5)], "%g")
    return folder.parent


@pytest.fixture
def reproduce(claimtie, tmp_path, engines):
    """Run the command: returns its exit code, its report if there is one, and stderr."""

    def run(source, *flags, data=engines):
        places = ["--data", data, "--out", tmp_path / "out", "--workspace", tmp_path / "workspace"]
        seeds = [] if "--seeds" in flags else ["--seeds", 1]
        code, out, err = claimtie("reproduce", source, *places, *seeds, "--json", *flags)
        return code, json.loads(out or "null"), err

    return run
