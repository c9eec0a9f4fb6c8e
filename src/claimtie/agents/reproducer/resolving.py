"""From the reproducer's plan to a configuration, keeping only what the paper's own words bear out."""

from collections.abc import Mapping, Sequence

from claimtie.agents.reproducer.answers import EntryPlan, SlotPlan
from claimtie.gates.reproduce.contracts import binding_problems
from claimtie.gates.reproduce.quotes import Paper, holds_number, names_any
from claimtie.gates.reproduce.settings import flattened, is_topic, with_setting
from claimtie.schema.reproduce import (
    BENCHMARK,
    FREE_SLOTS,
    Assumption,
    Benchmark,
    Binding,
    Configuration,
    Reported,
)
from claimtie.schema.tool import Signature
from claimtie.toolkit.freezing import NAME


def resolve(plan: EntryPlan, paper: Paper, benchmarks: Mapping[str, Benchmark], domain: str) -> Configuration:
    configuration = rebound(Configuration(name=plan.name, domain=domain), plan.slots, paper)
    slots = {slot.slot: slot for slot in plan.slots}
    data = slots.get("datasource") or SlotPlan(slot="datasource", component=None, reason="none was named")
    objection = _objection(data, paper, benchmarks)
    configuration.benchmark = None if objection else data.component
    records = {record.name: record for record in configuration.assumptions}
    chosen = records.get(f"datasource.{BENCHMARK}") or Assumption(
        slot="datasource",
        setting=BENCHMARK,
        basis="inferred" if data.evidence else "absent",
        evidence=data.evidence,
        justification=data.reason,
    )
    chosen.value, chosen.justification = configuration.benchmark, objection or chosen.justification
    configuration.assumptions = list((records | {chosen.name: paper.verified(chosen)}).values())
    if plan.reported and configuration.benchmark:
        metric = slots["evaluator"].component if "evaluator" in slots else None
        evidence = paper.all_located(plan.reported.evidence)
        if metric in benchmarks[configuration.benchmark].metrics and holds_number(
            evidence, plan.reported.value
        ):
            configuration.reported = Reported(metric=metric, value=plan.reported.value, evidence=evidence)
    return configuration


def rebound(configuration: Configuration, plans: Sequence[SlotPlan], paper: Paper) -> Configuration:
    """With these slots' bindings and records replaced, and every other slot as it was."""
    planned = {plan.slot: plan for plan in plans}
    records = [record for record in configuration.assumptions if record.slot not in planned]
    for plan in planned.values():
        records += [paper.verified(Assumption(slot=plan.slot, **dict(choice))) for choice in plan.choices]
    bindings: dict[str, Binding] = {
        slot: _binding(plan, paper) for slot, plan in planned.items() if slot in FREE_SLOTS
    }
    return configuration.model_copy(update={**bindings, "assumptions": records})


def changes(before: Configuration, after: Configuration) -> list[str]:
    old, new = (
        {
            f"{slot}.{name}": value
            for slot, binding in configuration.bindings.items()
            for name, value in [("component", binding.component), *flattened(binding.settings)]
        }
        for configuration in (before, after)
    )
    return [
        f"{name}: {old.get(name, 'unset')} -> {new.get(name, 'unset')}"
        for name in old | new
        if old.get(name, ...) != new.get(name, ...)
    ]


def slot_problems(
    plan: SlotPlan, paper: Paper, benchmarks: Mapping[str, Benchmark], components: Mapping[str, Signature]
) -> list[str]:
    """What a follow-up could mend. A slot that is declared missing has no problem."""
    if plan.component is None:
        return []
    if plan.slot == "datasource":
        return list(filter(None, [_objection(plan, paper, benchmarks)]))
    if plan.slot == "evaluator":
        known = any(plan.component in benchmark.metrics for benchmark in benchmarks.values())
        return [] if known else [f"{plan.component} is not a metric of the benchmark"]
    binding = _binding(plan, paper)
    if binding.component is None:
        return [binding.reason]
    return [] if binding.create else binding_problems(plan.slot, binding, components)


def _objection(plan: SlotPlan, paper: Paper, benchmarks: Mapping[str, Benchmark]) -> str | None:
    """Why this benchmark may not stand for the paper's data."""
    if plan.component is None:
        return plan.reason or "the paper's data is none of the benchmarks"
    if plan.component not in benchmarks:
        return f"{plan.component} is not a benchmark on offer"
    names = benchmarks[plan.component].known_as
    if not names_any(paper.all_located(plan.evidence), names):
        return f"no quote from the paper names the data of {plan.component} ({', '.join(names)})"
    return None


def _binding(plan: SlotPlan, paper: Paper) -> Binding:
    evidence = paper.all_located(plan.evidence)
    if plan.component and plan.slot == "model" and not any(quote.place for quote in evidence):
        return Binding(reason="no quote from the paper names the model", evidence=evidence)
    if plan.component and not NAME.fullmatch(plan.component):
        return Binding(reason=f"{plan.component!r} cannot name a component", evidence=evidence)
    binding = Binding(component=plan.component, reason=plan.reason, evidence=evidence, create=plan.create)
    for choice in plan.choices:
        if not is_topic(choice.setting):
            binding.settings = with_setting(binding.settings, choice.setting, choice.model_dump()["value"])
    return binding
