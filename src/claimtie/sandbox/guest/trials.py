"""Tests the tests: runs them on a changed tool, or on changed results, to see whether they notice."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from .calls import Call, Recorder
from .forks import in_forks
from .probes import Probe, largest_change
from .subject import Function, Subject
from .suite import Suite, TestRun
from .values import NOISE, SAME, Difference, altered, difference, is_number, leaves

CPU_BUDGET = 40.0  # seconds for all mutants, were each to run half of the tests
MIN_MUTANTS = 30
MAX_NEAR_PROBES = 12
NEAR_SECONDS = 0.3


@dataclass
class Trials:
    subject: Subject
    suite: Suite
    runs: list[TestRun]
    calls: list[Call]
    probes: list[Probe]

    @property
    def seconds(self) -> float:
        return sum(run.seconds for run in self.runs)

    def mutants(self, mutants: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """The fate of each, from the first, as far as the budget goes."""
        affordable = max(MIN_MUTANTS, int(2 * CPU_BUDGET / max(self.seconds, 0.01)))
        jobs = [partial(self._fate, mutant) for mutant in mutants[:affordable]]
        # A mutant that hangs or crashes is one that any run of the tests would show.
        return [fate or {"killed": True} for fate in in_forks(jobs, 0.5 + 3 * self.seconds)]

    def bounds(self, mutants: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """For each bound taken out of the tool: whether a test needs it, and where it alters a result."""

        def effect(source: str) -> str:
            self.subject.become(source)
            return largest_change(self.subject, self.subject.function, self.probes)[0].text

        effects = in_forks([partial(effect, mutant["source"]) for mutant in mutants], 30)
        return [
            fate | {"binds": text or ""} for fate, text in zip(self.mutants(mutants), effects, strict=False)
        ]

    def loose_fields(self, shift: float) -> dict[str, Any]:
        """Each numeric field that can be off by `shift`, or by one if whole, with all tests passing."""
        examples: dict[str, Any] = {}
        for call in self.calls:
            given = [value for value in (call.arguments or {}).values() if is_number(value)]
            for field, leaf in leaves(call.result, self.subject.fields):
                echoed = leaf in given and any(name in field for name in call.arguments or ())
                if (
                    is_number(leaf)
                    and abs(leaf) > NOISE
                    and not echoed
                    and not isinstance(examples.get(field), float)
                ):
                    examples[field] = leaf
        tries = [(field, sign * shift) for field in examples for sign in (1, -1)]
        passed = in_forks([partial(self._passes_shifted, *each) for each in tries], 1 + 3 * self.seconds)
        loose = [(field, by) for (field, by), unnoticed in zip(tries, passed, strict=True) if unnoticed]
        return {field: {"example": examples[field], "shift": by} for field, by in reversed(loose)}

    def _passes_shifted(self, target: str, shift: float) -> bool:
        values = [
            leaf
            for call in self.calls
            for field, leaf in leaves(call.result, self.subject.fields)
            if field == target
        ]
        has_plain_values = any(isinstance(value, float) and not _is_special(value) for value in values)

        def change(field: str, number: Any) -> Any:
            if field != target or (has_plain_values and _is_special(number)):
                return number
            return number + (1 if shift > 0 else -1) if isinstance(number, int) else number * (1 + shift)

        def listener(function: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
            return altered(function(*args, **kwargs), change, self.subject.fields)

        self.subject.listener = listener
        return self.suite.notices(self.suite.items) is None

    def _fate(self, mutant: dict[str, Any]) -> dict[str, Any]:
        lines = set(mutant["lines"])
        order = sorted(
            range(len(self.runs)), key=lambda i: (not lines & self.runs[i].source_lines, self.runs[i].seconds)
        )
        try:
            self.subject.become(mutant["source"])
        except Exception:  # noqa: BLE001 - a tool that fails on import fails every test
            return {"killed": True}
        self.subject.listener = recorder = Recorder(self.subject)
        if test := self.suite.notices(self.suite.items[index] for index in order):
            return {"killed": True, "by": test}
        near, share = largest_change(self.subject, self.subject.function, self._near_probes())
        return {"killed": False, "seen": self._seen_change(recorder.calls), "near": near, "near_share": share}

    def _seen_change(self, calls: list[Call]) -> Difference:
        """A component has state, so any earlier result for the same arguments may match."""
        changes = []
        for call in (call for call in calls if not call.error):
            usual = [each.result for each in self.calls if each.key == call.key and not each.error]
            change = min((difference(result, call.result) for result in usual), default=SAME)
            changes.append(Difference(change.size, f"({call.shown}): {change.text}") if change.size else SAME)
        return max(changes, default=SAME)

    def _near_probes(self) -> list[Probe]:
        near = [
            p
            for p in self.probes
            if p.variation.kind == "near" and p.variation.parameter and not p.call.error
        ]
        count = min(MAX_NEAR_PROBES, int(NEAR_SECONDS / max([0.001, *(p.seconds for p in near)])))
        return near[:: max(1, len(near) // count)][:count] if count else []


def _is_special(number: float) -> bool:
    """Many wrong formulas agree with the right one at 0 and 1, so a test there does not pin a field."""
    return min(abs(number), abs(abs(number) - 1)) < NOISE
