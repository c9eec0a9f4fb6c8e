from pathlib import Path
from typing import Any

import numpy as np


def score_pipeline(
    files: list[Path],
    task: Any,
    datasource: Any,
    transform: Any,
    sequencer: Any,
    model: Any,
    evaluator: Any,
    seed: int,
) -> dict[str, float]:
    """Train a component of each slot on the training split of `files`, and return the test metrics.

    The test truth reaches the evaluator alone, and the datasource decides which rows are scored.
    """
    data = datasource.load(files)
    classes, train, test = len(data["classes"]), data["train"], data["test"]
    series = [unit["series"] for unit in train]
    targets = [task.targets(unit["truth"]) for unit in train]
    transform.fit(series, data["channels"], np.concatenate(targets))
    ends = [sequencer.ends(len(one)) for one in series]
    wanted = np.concatenate([one[rows] for one, rows in zip(targets, ends, strict=True)])
    windows = sequencer.cut(transform.apply(series), ends)
    model.fit(windows, wanted if classes else transform.encode(wanted), classes, seed)

    scored = [np.asarray(unit["scored"]) for unit in test]
    predicted = model.predict(sequencer.cut(transform.apply([unit["series"] for unit in test]), scored))
    if not np.isfinite(predicted).all():
        raise ValueError("the predictions are not all finite: the training diverged")
    truth = np.concatenate([unit["truth"][unit["scored"]] for unit in test])
    return dict(evaluator.score(truth, predicted if classes else transform.decode(predicted)))
