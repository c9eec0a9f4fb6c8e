"""Keeps a configuration's settings and its assumption records in step."""

import ast
import copy
from collections.abc import Iterator, Mapping

from pydantic import JsonValue

from claimtie.schema.reproduce import BENCHMARK, FREE_SLOTS, Assumption, Configuration, Slot
from claimtie.schema.tool import Signature

Settings = dict[str, JsonValue]


def is_topic(setting: str) -> bool:
    """A topic in words records a choice that no parameter holds."""
    return not all(part.isidentifier() for part in setting.split("."))


def with_setting(settings: Settings, name: str, value: JsonValue) -> Settings:
    key, _, rest = name.partition(".")
    inner = settings.get(key)
    nested = with_setting(inner if isinstance(inner, dict) else {}, rest, value) if rest else value
    return {**settings, key: nested}


def flattened(settings: Settings) -> Iterator[tuple[str, JsonValue]]:
    for name, value in settings.items():
        if isinstance(value, dict) and value:
            yield from ((f"{name}.{key}", inner) for key, inner in flattened(value))
        else:
            yield name, value


def defaults(signature: Signature) -> Settings:
    found = {}
    for parameter in signature.parameters:
        try:
            found[parameter.name] = ast.literal_eval(parameter.default or "")
        except (SyntaxError, ValueError):
            continue
    return found


def with_every_record(configuration: Configuration, components: Mapping[str, Signature]) -> Configuration:
    """Add a record for each setting or default that has none, and correct one that an edit left behind."""
    records = {record.name: record for record in configuration.assumptions}
    for slot, binding in configuration.bindings.items():
        if binding.component is None or binding.component not in components:
            continue
        given = dict(flattened(binding.settings))
        for setting, value in flattened(defaults(components[binding.component]) | binding.settings):
            old = records.get(f"{slot}.{setting}")
            if old is None or old.value != value:
                why = "Set in the configuration." if setting in given else "The component's default."
                others = [other for other in (old.alternatives if old else []) if other != value]
                new = Assumption(
                    slot=slot, setting=setting, value=value, justification=why, alternatives=others
                )
                records[new.name] = new
    return configuration.model_copy(update={"assumptions": list(records.values())})


def is_rerunnable(record: Assumption) -> bool:
    if record.slot in FREE_SLOTS:
        return not is_topic(record.setting)
    return (record.slot, record.setting) == ("datasource", BENCHMARK)


def varied(configuration: Configuration, slot: Slot, setting: str, value: JsonValue) -> Configuration:
    changed = copy.deepcopy(configuration)
    if slot == "datasource":
        changed.benchmark = str(value)
    else:
        changed.bindings[slot].settings = with_setting(changed.bindings[slot].settings, setting, value)
    return changed
