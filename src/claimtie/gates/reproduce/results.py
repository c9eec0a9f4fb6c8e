"""Sets the result beside the paper's, and ranks the assumptions by how far they move it."""

from collections.abc import Iterator
from statistics import fmean, stdev

from pydantic import JsonValue

from claimtie.schema.reproduce import METRIC, Benchmark, Effect, Entry, Result

TOLERANCE = 0.10
NOISE_FACTOR = 2 * 2**0.5  # two deviations of the difference of two runs


def summarise(entry: Entry, benchmark: Benchmark) -> Result:
    own = [trial.metrics for trial in entry.trials if trial.assumption is None]
    means = {name: fmean(run[name] for run in own) for name in benchmark.metrics}
    deviations = {name: stdev(run[name] for run in own) for name in means} if len(own) > 1 else {}
    reported = entry.configuration.reported
    metric = reported.metric if reported else benchmark.metrics[0]
    result = Result(means=means, deviations=deviations, metric=metric, agreement="nothing reported")

    def agrees(value: float) -> bool:
        return reported is not None and abs(value - reported.value) <= TOLERANCE * abs(reported.value)

    ours = means[metric]
    if reported:
        result.gap = (ours - reported.value) / abs(reported.value) if reported.value else None
        better = (ours > reported.value) == benchmark.higher_is_better
        result.agreement = "agrees" if agrees(ours) else "better" if better else "worse"
    for assumption, value, outcome in _outcomes(entry, metric):
        shift = outcome - own[0][metric]
        effect = Effect(
            assumption=assumption,
            value=value,
            result=outcome,
            shift=shift,
            within_noise=abs(shift) <= NOISE_FACTOR * deviations[metric] if deviations else None,
            closes_gap=not agrees(ours) and agrees(ours + shift),
        )
        result.ranking.append(effect)
    result.ranking.sort(key=lambda effect: -abs(effect.shift))
    return result


def _outcomes(entry: Entry, metric: str) -> Iterator[tuple[str, JsonValue, float]]:
    for trial in entry.trials:
        if trial.assumption and metric in trial.metrics:
            yield trial.assumption, trial.value, trial.metrics[metric]
    # Another reading of the paper's metric needs no rerun.
    first = entry.trials[0].metrics
    for record in entry.configuration.assumptions:
        if (record.slot, record.setting) == ("evaluator", METRIC):
            others = [str(other) for other in record.alternatives if other != metric]
            yield from ((record.name, other, first[other]) for other in others if other in first)
