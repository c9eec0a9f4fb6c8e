"""Compares shipped values with fresh ones, allowing for run-to-run noise."""

import re
from dataclasses import dataclass
from statistics import fmean, stdev

from claimtie.schema.evidence import Evidence

STABLE_TOLERANCE = 0.005  # another processor or library version moves a seeded result by about this much
NOISY_TOLERANCE = 0.02  # the floor where runs differ, since three runs can agree by luck
NOISE_WIDTHS = 8  # with three runs, an honest value lies further out 2% of the time
PROOF = 0.05  # an unvarying result this far off is past anything that a platform explains
ABSOLUTE_TOLERANCE = 1e-9
MACHINE_BOUND = re.compile(
    r"(?i)(?<![a-z])((wall|run|cpu)?time(stamp)?s?|sec(ond)?s?|ms|minutes|hours|duration|elapsed|latency|"
    r"throughput|speed(up)?|fps|memory|rss|date|pid)(?![a-z])"
)


@dataclass(frozen=True)
class Difference:
    shipped: Evidence
    fresh: list[float]

    @property
    def stable(self) -> bool:
        return max(self.fresh) - min(self.fresh) <= ABSOLUTE_TOLERANCE

    @property
    def relative(self) -> float:
        mean = fmean(self.fresh)
        return abs(self.shipped.value - mean) / max(abs(self.shipped.value), abs(mean), ABSOLUTE_TOLERANCE)

    @property
    def beyond_noise(self) -> bool:
        gap = abs(self.shipped.value - fmean(self.fresh))
        if gap <= max(self.shipped.step, ABSOLUTE_TOLERANCE):
            return False
        if self.stable:
            return self.relative > STABLE_TOLERANCE
        return self.relative > NOISY_TOLERANCE and gap > NOISE_WIDTHS * stdev(self.fresh)

    @property
    def proved(self) -> bool:
        return len(self.fresh) > 1 and self.stable and self.relative > PROOF


def compare(shipped: list[Evidence], runs: list[dict[str, dict[str, float]]]) -> list[Difference]:
    """Every shipped value that the runs made again, apart from timings and the like."""
    pairs = []
    for value in {(value.file, value.locator): value for value in shipped}.values():
        fresh = [run[value.file][value.locator] for run in runs if value.locator in run.get(value.file, {})]
        if fresh and not MACHINE_BOUND.search(" ".join(value.path[-2:])):
            pairs.append(Difference(value, fresh))
    return pairs
