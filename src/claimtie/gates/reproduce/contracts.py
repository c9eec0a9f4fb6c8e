"""Checks a configuration against its components' signatures, before anything runs."""

import ast
from collections.abc import Mapping

from pydantic import JsonValue

from claimtie.gates.reproduce.settings import defaults
from claimtie.schema.reproduce import Binding, Check, Configuration, Slot, SlotStatus
from claimtie.schema.tool import Signature

JSON_TYPES: dict[str, tuple[type, ...]] = {
    "bool": (bool,),
    "int": (int,),
    "float": (int, float),
    "str": (str,),
    "list": (list,),
    "dict": (dict,),
}


def check_contracts(configuration: Configuration, components: Mapping[str, Signature]) -> list[Check]:
    checks = []
    for slot, binding in configuration.bindings.items():
        problems = binding_problems(slot, binding, components)
        detail = "; ".join(problems) or f"{binding.component} takes these settings"
        checks.append(Check(stage="contracts", name=slot, passed=not problems, detail=detail, slots=[slot]))
    return checks


def binding_problems(slot: Slot, binding: Binding, components: Mapping[str, Signature]) -> list[str]:
    name, settings = binding.component, binding.settings
    signature = components.get(name or "")
    if signature is None or signature.slot != slot:
        offered = ", ".join(name for name, other in components.items() if other.slot == slot)
        return [f"{name} is not a trusted {slot} component (there are: {offered})"]
    parameters = {parameter.name: parameter for parameter in signature.parameters}
    problems = [
        f"{name} has no setting {key} (it has: {', '.join(parameters) or 'none'})"
        for key in settings
        if key not in parameters
    ]
    for key, parameter in parameters.items():
        if key not in settings and parameter.default is None:
            problems.append(f"{name} needs the setting {key}")
        elif key in settings and not _fits(settings[key], _parsed(parameter.annotation)):
            problems.append(f"{name}'s {key} must be {parameter.annotation}, not {settings[key]!r}")
    return problems


def status_of(slot: Slot, binding: Binding, components: Mapping[str, Signature]) -> SlotStatus:
    signature = components.get(binding.component or "")
    if signature is None or signature.slot != slot:
        return "missing"
    if binding.create:
        return "created"
    return "reused" if binding.settings.items() <= defaults(signature).items() else "configured"


def _parsed(annotation: str) -> ast.expr:
    return ast.parse(annotation or "Any", mode="eval").body


def _fits(value: JsonValue, annotation: ast.expr) -> bool:
    """A type that JSON does not have is left to the dry run."""
    match annotation:
        case ast.Constant(None):
            return value is None
        case ast.BinOp(left, ast.BitOr(), right):
            return _fits(value, left) or _fits(value, right)
        case ast.Subscript(ast.Name("Literal"), choices):
            return any(isinstance(node, ast.Constant) and node.value == value for node in ast.walk(choices))
        case ast.Subscript(ast.Name("list"), item):
            return isinstance(value, list) and all(_fits(one, item) for one in value)
        case ast.Subscript(ast.Name(name)) | ast.Name(name) if name in JSON_TYPES:
            return type(value) in JSON_TYPES[name]
    return True
