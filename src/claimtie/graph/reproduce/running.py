"""The steps that need no model: each runs a gate or the benchmark, and writes the outcome into the entry."""

from collections.abc import Iterator
from typing import Any, cast

from pydantic import JsonValue

from claimtie.gates.reproduce.contracts import check_contracts, status_of
from claimtie.gates.reproduce.probes import check_failed_call, check_probe
from claimtie.gates.reproduce.results import summarise
from claimtie.gates.reproduce.settings import is_rerunnable, varied, with_every_record
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.reproduce import (
    BENCHMARK,
    SLOTS,
    Assumption,
    Check,
    Configuration,
    DataSummary,
    Entry,
    ReproduceOptions,
    Slot,
    Trial,
)
from claimtie.toolkit.bench import Bench, MissingDataError


def check_bindings(entry: Entry, bench: Bench) -> list[Check]:
    configuration = entry.configuration
    missing: dict[Slot, str] = {
        slot: binding.reason or "no component is named"
        for slot, binding in configuration.bindings.items()
        if binding.component is None
    }
    if configuration.benchmark is None:
        reasons = (
            one.justification for one in configuration.assumptions if one.name == f"datasource.{BENCHMARK}"
        )
        missing["datasource"] = next(reasons, "no benchmark is named")
    else:
        metrics = bench.benchmark(configuration.benchmark).metrics
        if configuration.reported and configuration.reported.metric not in metrics:
            raise ClaimtieError(f"reported.metric must be one of {', '.join(metrics)}")
        try:
            bench.files(configuration.benchmark)
        except MissingDataError as error:
            missing["datasource"] = str(error)
    failed = [
        Check(stage="binding", name=f"{slot} is missing", passed=False, detail=missing[slot], slots=[slot])
        for slot in SLOTS
        if slot in missing
    ]
    return failed or [Check(stage="binding", name="six slots", passed=True, detail="each has a component")]


def complete(entry: Entry, bench: Bench) -> None:
    """Give every setting a record, and every slot a status."""
    components = bench.components()
    configuration = entry.configuration = with_every_record(entry.configuration, components)
    statuses = {
        slot: status_of(slot, binding, components) for slot, binding in configuration.bindings.items()
    }
    statuses["datasource"] = "reused" if configuration.benchmark in bench.on_disk() else "missing"
    statuses["evaluator"] = "reused" if configuration.benchmark else "missing"
    entry.slots = {slot: statuses[slot] for slot in SLOTS}


def verify(entry: Entry, bench: Bench) -> None:
    entry.checks += check_contracts(entry.configuration, bench.components())
    if entry.failures:
        return
    call = bench.probe(entry.configuration)
    if call.error:
        entry.checks.append(check_failed_call("dry run", call.error))
        return
    found = cast(dict[str, Any], call.output)
    entry.checks += check_probe(found)
    if "data" in found:
        reference = bench.benchmark(entry.configuration.benchmark).fingerprint
        is_reference = reference == found["data"]["fingerprint"] if reference else None
        entry.data = DataSummary(**found["data"], is_reference=is_reference)


def measure(entry: Entry, bench: Bench, options: ReproduceOptions) -> None:
    """One more run, so that each is checkpointed: the seeds, then each alternative with seed 0."""
    configuration = entry.configuration
    alternatives = list(_alternatives(configuration)) if options.alternatives else []
    done = len(entry.trials)
    if done < options.seeds:
        trial = _scored(Trial(seed=done), configuration, bench)
        if trial.error:
            entry.checks.append(check_failed_call("result", trial.error))
            return
    else:
        trial = _try_alternative(configuration, *alternatives[done - options.seeds], bench)
    entry.trials.append(trial)
    if len(entry.trials) == options.seeds + len(alternatives):
        entry.status, entry.result = "ran", summarise(entry, bench.benchmark(configuration.benchmark))


def _alternatives(configuration: Configuration) -> Iterator[tuple[Assumption, JsonValue]]:
    for record in filter(is_rerunnable, configuration.assumptions):
        yield from ((record, other) for other in record.alternatives if other != record.value)


def _try_alternative(
    configuration: Configuration, record: Assumption, value: JsonValue, bench: Bench
) -> Trial:
    trial = Trial(seed=0, assumption=record.name, value=value)
    other = varied(configuration, record.slot, record.setting, value)
    problems = [check.detail for check in check_contracts(other, bench.components()) if not check.passed]
    if other.benchmark not in bench.on_disk() or bench.files(other.benchmark) != bench.files(
        configuration.benchmark
    ):
        problems.append("an alternative may split the same data anew, but not use other data")
    trial.error = "; ".join(problems) or None
    return trial if problems else _scored(trial, other, bench)


def _scored(trial: Trial, configuration: Configuration, bench: Bench) -> Trial:
    call = bench.score(configuration, trial.seed)
    trial.call, trial.error = call.id, call.error
    trial.metrics = cast(dict[str, float], call.output or {})
    return trial
