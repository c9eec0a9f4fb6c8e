"""Calls the tool on variations of its tests' inputs, and reports what it did. The host judges."""

import inspect
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .calls import Call, attempt
from .subject import Function, Subject
from .values import SAME, Difference, difference, is_number, leaves, plain
from .variations import Variation, variations

MAX_SAMPLES = 8
CPU_BUDGET = 6.0  # seconds for all variations; the first sample gets all of its own regardless


@dataclass
class Probe:
    sample: Call
    variation: Variation
    call: Call
    seconds: float

    @property
    def label(self) -> str:
        return f"({self.sample.shown}) with {self.variation.label}"


def allowance(sample: Call) -> float:
    return 0.3 + 3 * sample.seconds


def choose_samples(calls: list[Call]) -> list[Call]:
    """Successful calls: first those that give a parameter a new value, then the larger ones."""
    usable = {call.key: call for call in calls if call.arguments is not None and not call.error}
    waiting = sorted(usable.values(), key=lambda call: -min(len(repr(call.arguments)), 400))
    chosen: list[Call] = []
    seen: set[tuple[str, str]] = set()
    while waiting and len(chosen) < MAX_SAMPLES:
        best = max(waiting, key=lambda call: len(_settings(call) - seen))
        waiting.remove(best)
        chosen.append(best)
        seen |= _settings(best)
    return chosen


def _settings(call: Call) -> set[tuple[str, str]]:
    scalars = bool | int | float | None
    given = (call.arguments or {}).items()
    return {(name, repr(v) if isinstance(v, scalars) or len(repr(v)) < 20 else "") for name, v in given}


def run_probes(subject: Subject, calls: list[Call]) -> list[Probe]:
    options: dict[str, dict[str, Any]] = defaultdict(dict)
    for call in calls:
        for name, value in (call.arguments or {}).items() if not call.error else ():
            options[name].setdefault(repr(value), value)
    others = {name: list(values.values())[:4] for name, values in options.items()}
    probes, began = [], time.process_time()
    for sample in choose_samples(calls):
        if time.process_time() - began > CPU_BUDGET:
            break
        again = Variation("near", "", "nothing changed", sample.arguments or {})
        for variation in (again, *variations(subject, again.arguments, others)):
            started = time.process_time()
            if made := attempt(subject, subject.function, variation.arguments, allowance(sample)):
                probes.append(Probe(sample, variation, made, time.process_time() - started))
    return probes


def facts(subject: Subject, calls: list[Call], probes: list[Probe]) -> dict[str, Any]:
    again = {id(probe.sample): probe.call for probe in probes if probe.variation.label == "nothing changed"}
    effects: dict[str, set[str]] = defaultdict(set)
    accepted: dict[str, str] = {}
    for probe in probes:
        kind, name = probe.variation.kind, probe.variation.parameter
        if kind in ("near", "far") and name:
            effects[name].add(_effect(probe, again.get(id(probe.sample), probe.sample)))
        elif name and not probe.call.error and _should_raise(subject, probe):
            accepted.setdefault(kind, f"{probe.label} returns {probe.call.result!r:.200}")
    for name in _shown_by_tests(calls):
        effects[name].add("changes")
    return {
        "effects": {name: sorted(seen) for name, seen in effects.items()},
        "accepted": accepted,
        "constants": _constants(subject, calls, probes),
        "unrepeatable": next(_unrepeatable(probes), ""),
    }


def _effect(probe: Probe, usual: Call) -> str:
    if probe.call.error:
        return "raises"
    name, before, after = probe.variation.parameter, usual.result, probe.call.result
    if isinstance(before, dict) and isinstance(after, dict):
        echo = plain((probe.sample.arguments or {})[name]), plain(probe.variation.arguments[name])
        echoes = {key for key in before if (before[key], after.get(key)) == echo and name in key}
        before, after = ({k: v for k, v in side.items() if k not in echoes} for side in (before, after))
    return "same" if repr(before) == repr(after) and usual.key == probe.call.key else "changes"


def _shown_by_tests(calls: list[Call]) -> Iterator[str]:
    """Parameters that alone decide, in the tests' own calls, between an error and a result."""
    kept = [call for call in calls if call.arguments is not None]
    for failed in (call for call in kept if call.error):
        for passed in (call for call in kept if not call.error):
            one, other = failed.arguments or {}, passed.arguments or {}
            differing = [name for name in one if repr(one[name]) != repr(other[name])]
            if len(differing) == 1 and isinstance(one[differing[0]], bool):
                yield differing[0]


def _should_raise(subject: Subject, probe: Probe) -> bool:
    if probe.variation.kind.endswith("cell"):
        # A row that the call has no use for may hold anything.
        return bool(difference(probe.sample.result, probe.call.result).size)
    return probe.variation.kind != "shorter" or _ignores_the_rest(subject, probe)


def _ignores_the_rest(subject: Subject, probe: Probe) -> bool:
    """Whether shortening one list gives what shortening them all gives, as `zip` does."""
    arguments = probe.sample.arguments or {}
    length = len(arguments[probe.variation.parameter])
    cut = {
        name: value[:-1] for name, value in arguments.items() if type(value) is list and len(value) == length
    }
    cuts = [cut, *({name: value} for name, value in cut.items())]
    tries = [attempt(subject, subject.function, arguments | each, allowance(probe.sample)) for each in cuts]
    return all(call is not None and call.result == probe.call.result != probe.sample.result for call in tries)


def _unrepeatable(probes: list[Probe]) -> Iterator[str]:
    for probe in probes:
        if probe.variation.label == "nothing changed" and not probe.call.error:
            change = difference(probe.sample.result, probe.call.result, texts=True)
            if change.size:
                yield f"called again with ({probe.sample.shown}), {change.text}"


def _constants(subject: Subject, calls: list[Call], probes: list[Probe]) -> dict[str, Any]:
    """Fields with one value over every input, unless that value was an argument."""
    results = [(call.result, call.arguments) for call in calls if not call.error]
    results += [(probe.call.result, probe.variation.arguments) for probe in probes if not probe.call.error]
    values: dict[str, list[Any]] = defaultdict(list)
    for result, arguments in results:
        for field, leaf in leaves(result, subject.fields):
            if is_number(leaf):
                values[field].append(
                    None if leaf in [*filter(is_number, (arguments or {}).values())] else leaf
                )
    enough = {field: seen for field, seen in values.items() if len(seen) >= 10}
    return {field: seen[0] for field, seen in enough.items() if len(set(seen)) == 1 and seen[0] is not None}


def largest_change(subject: Subject, function: Function, probes: list[Probe]) -> tuple[Difference, float]:
    """How far `function` strays from the tool where both return, and on what share of the probes."""
    changes = []
    for probe in probes:
        call = attempt(subject, function, probe.variation.arguments, 0.3 + 3 * probe.seconds)
        if call and not call.error and not probe.call.error:
            change = difference(probe.call.result, call.result)
            changes.append(Difference(change.size, f"{probe.label}: {change.text}") if change.size else SAME)
    return max(changes, default=SAME), sum(change.size > 0 for change in changes) / max(len(changes), 1)


def against(subject: Subject, old: Function, probes: list[Probe]) -> dict[str, str]:
    """One example of each way in which the tool departs from `old`, where no new parameter is in use."""
    found: dict[str, str] = {}
    names = inspect.signature(old).parameters
    defaults = {name: repr(p.default) for name, p in inspect.signature(subject.function).parameters.items()}
    for probe in probes:
        given = probe.variation.arguments
        if any(name not in names and repr(value) != defaults.get(name) for name, value in given.items()):
            continue
        shared = {name: value for name, value in given.items() if name in names}
        before = attempt(subject, old, shared, 0.3 + 5 * probe.seconds)
        if before is None or (before.error and probe.call.error):
            continue
        if before.error:
            found.setdefault("laxer", f"{probe.label} raised {before.error}, and now returns a result")
        elif probe.call.error:
            found.setdefault("stricter", f"{probe.label} now raises {probe.call.error}")
        elif (change := difference(before.result, probe.call.result)).size > 1e-6:
            found.setdefault(
                "near" if probe.variation.kind == "near" else "far", f"{probe.label}: {change.text}"
            )
    return found
