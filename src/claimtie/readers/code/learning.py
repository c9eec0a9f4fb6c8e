"""Models, splits and metrics: which rows a model saw, and what its output is compared with."""

from typing import NamedTuple

from claimtie.readers.code.containers import collection
from claimtie.readers.code.machine import Call, Thing, things
from claimtie.readers.code.values import (
    CARRIED,
    NOTHING,
    PLAIN,
    Box,
    Kind,
    Origin,
    Value,
    combine,
    computed,
    flat,
    join,
    measured,
    reference,
    sequence,
    without,
)
from claimtie.readers.code.vocabulary import (
    TESTING,
    TRAINING,
    VALIDATION,
    terms,
    words,
)

PREDICTING = terms(
    "predict predict_proba predict_log_proba decision_function generate forward fit_predict score_samples "
    "predict_on_batch infer generate_content classify guess forecast transcribe translate recommend"
)
MODEL_WORDS = terms(
    "model models net network sequential classifier pipeline backbone jit hub load module transformer "
    "lightning clf teacher student"
)
NOT_MODELS = terms("tokenizer processor extractor config transforms loss criterion metric evaluate")
ENCODERS = terms("label hot ordinal binarizer normalizer polynomial function hashing dict")
"""Transformers that learn nothing from the rows, or only which categories exist."""
PART_NAMES = {
    Kind.TRAIN: TRAINING | {"tr"},
    Kind.VALIDATION: VALIDATION | {"va"},
    Kind.TEST: TESTING | {"te"},
}
PARTS = (Kind.TRAIN, Kind.VALIDATION, Kind.TEST)


def is_model(name: str) -> bool:
    return bool(words(name) & MODEL_WORDS) and not words(name) & NOT_MODELS


def model_output(call: Call, model: Value, inputs: list[Value]) -> Value:
    given = combine(inputs)
    origins = [
        call.origin(Kind.MODEL),
        *given.origins(*PARTS, *CARRIED, Kind.LEAKED, Kind.CHOSEN, Kind.FED, Kind.SUBSET),
    ]
    origins += [read._replace(kind=Kind.FED) for read in given.origins(Kind.DATA, Kind.UNKNOWN)]
    origins += [o for o in model.real or () if o.kind in {Kind.CHOSEN, Kind.LEAKED}]
    call.machine.forward_passes[origins[0]] = (model, flat(inputs[0]) if inputs else NOTHING)
    own = [call.machine.trained[box] for box in model.boxes if box in call.machine.trained]
    for thing in (thing for thing in (*things(model), *own) if thing.fitted_at):
        origins += thing.fitted_on.origins(Kind.LEAKED, Kind.CHOSEN)
        if thing.fitted_on.rows != given.rows:
            shared = set(thing.fitted_on.origins(Kind.FITTED)) & set(given.origins(Kind.FITTED))
            origins += [step._replace(kind=Kind.LEAKED) for step in shared if len(given.rows) > 1]
        if thing.fitted_at and thing.supervised and inputs and _overlap(thing.fitted_on, flat(inputs[0])):
            origins += [thing.fitted_at._replace(kind=Kind.SEEN, detail="fit"), call.origin(Kind.SEEN)]
    return measured(origins, given.rows)


class Cut(NamedTuple):
    """A slice of rows. Two from the same end overlap."""

    from_start: bool
    to_end: bool
    code: str
    bounds: tuple[object, ...]


def _overlap(fitted: Value, scored: Value) -> bool:
    """Whether some scored rows are among the fitted ones."""
    if not fitted.rows or not scored.rows:
        return False
    if set(fitted.origins(Kind.TEST)) & set(scored.origins(Kind.TEST)) and fitted.has(Kind.TRAIN):
        return not scored.has(Kind.TRAIN)
    for ours, theirs in zip(fitted.rows, scored.rows, strict=False):
        if ours != theirs:
            ends = [(cut.from_start, cut.to_end) for cut in (ours, theirs) if isinstance(cut, Cut)]
            return len(ends) == 2 and ends[0] == ends[1] and any(ends[0])
    return True


def fit(call: Call) -> Value:
    watched = flat(call.keywords.get("eval_set") or call.keywords.get("validation_data", NOTHING))
    stoppers = (
        thing.name
        for thing in things(
            join(v for box in call.keywords.get("callbacks", NOTHING).boxes for v in box.values())
        )
    )
    if not (
        "early_stopping_rounds" in call.keywords
        or any(words(name) & {"early", "checkpoint"} for name in stoppers)
    ):
        watched = NOTHING
    if any("Search" in thing.name for thing in call.things):
        watched = flat(call.argument(1))
    call.machine.checkpoints |= dict.fromkeys(watched.origins(Kind.TEST), call.origin(Kind.CHOSEN))
    for thing in call.things:
        thing.supervised = len(call.inputs) > 2
        thing.fitted_on, thing.fitted_at = flat(call.argument(1, "X", "x")), call.origin(Kind.FITTED)
    return call.args[0]


def backward(call: Call) -> Value:
    """A network is fitted on the inputs whose outputs make up the loss."""
    passes = [call.machine.forward_passes.get(origin) for origin in flat(call.args[0]).origins(Kind.MODEL)]
    if len(passes) == 1 and passes[0]:
        model, rows = passes[0]
        at = call.origin(Kind.FITTED)
        call.machine.trained |= {box: Thing("", fitted_on=rows, fitted_at=at) for box in model.boxes}
        for thing in things(model):
            thing.fitted_on, thing.fitted_at = rows, at
    return PLAIN


def transform(call: Call) -> Value:
    """Also fits, if its name says so. The result remembers a fit on rows that are not yet split."""
    if call.name.startswith("fit"):
        fit(call)
    data = flat(call.argument(1, "X"))
    result = computed([data])
    result.rows = data.rows or result.rows
    for thing in call.things:
        fitted = thing.fitted_on
        if thing.fitted_at is None or words(thing.name.rpartition(".")[2]) & ENCODERS:
            continue
        if "Scaler" in thing.name and fitted is data and is_error(data):
            return data.marked(call.origin(Kind.SELF_SCALED, "score"))
        supervised = call.name.endswith("sample") or "feature_selection" in thing.name
        detail = "labels" if supervised and "Variance" not in thing.name else "scaling"
        if (fitted.has(Kind.TEST) and (fitted.has(Kind.TRAIN) or data.has(Kind.TRAIN))) or (
            not fitted.has(*PARTS) and data.has(Kind.TEST) and _overlap(fitted, data)
        ):
            result = result.marked(thing.fitted_at._replace(kind=Kind.LEAKED, detail=detail))
        elif not fitted.has(*PARTS) and fitted.rows == data.rows:
            result = result.marked(thing.fitted_at._replace(detail=detail))
    return sequence([result, computed([call.argument(2)])]) if call.name.endswith("sample") else result


def is_error(value: Value) -> bool:
    """Scores, or differences between outputs and references."""
    return value.has(Kind.SCORE) or (
        value.has(Kind.MODEL) and value.has(Kind.DATA) and not value.has(Kind.COMPUTED)
    )


def rescale(call: Call) -> Value:
    """minmax_scale, zscore and the like, which take their statistics from what they are given."""
    data = flat(call.argument(0))
    if is_error(data) and not any(box.by_name for box in call.argument(0).boxes):
        return data.marked(call.origin(Kind.SELF_SCALED, "score"))
    result = computed(call.inputs)
    result.rows = data.rows or result.rows
    unsplit = len(data.rows) == 1 and not data.has(*PARTS, Kind.MODEL) and "axis" not in call.keywords
    return result.marked(call.origin(Kind.FITTED, "scaling")) if unsplit else result


def leaks(value: Value, split: Origin) -> list[Origin]:
    fits = [origin._replace(kind=Kind.LEAKED) for origin in value.origins(Kind.FITTED)]
    return [*fits, split._replace(kind=Kind.LEAKED, detail="split")] if fits else []


def split_rows(value: Value, side: Origin) -> Value:
    if value.real is None and (frames := [box for box in value.boxes if box.shape == "frame"]):
        columns = {name: split_rows(flat(column), side) for name, column in frames[0].fields.items()}
        return reference(Box("frame", columns))
    whole = computed([value]) if flat(value).real is None else flat(value)
    # A split of the training rows makes a validation set.
    if side.kind is Kind.TEST and any(not origin.detail for origin in whole.origins(Kind.TRAIN)):
        side = side._replace(kind=Kind.VALIDATION)
    origins = [*without(whole.real, *PARTS, Kind.FITTED), *whole.origins(*CARRIED), side, *leaks(whole, side)]
    result = measured(
        [
            *origins,
            *(leak for column in (whole.columns or {}).values() for leak in leaks(flat(column), side)),
        ],
        (*whole.rows, side),
    )
    result.columns = {
        name: split_rows(column, side)
        for name, column in (whole.columns or {}).items()
        if flat(column).has(Kind.MODEL)
    }
    return result


def split(call: Call) -> Value:
    sides = [call.origin(Kind.TRAIN), call.origin(Kind.TEST)]
    arrays = call.args[:1] if call.name == "random_split" else call.args
    if call.name == "random_split" and any(len(box.fields) == 3 for box in call.argument(1).boxes):
        sides.insert(1, call.origin(Kind.VALIDATION))
    return sequence(split_rows(array, side) for array in arrays for side in sides)


def folds(call: Call) -> Value:
    whole = flat(call.argument(1))
    sides = [call.origin(Kind.TRAIN), call.origin(Kind.VALIDATION)]
    return collection(sequence(measured([side, *leaks(whole, side)]) for side in sides))


def cross_validate(call: Call) -> Value:
    data = flat(call.argument(1, "X"))
    marks = [call.origin(Kind.MODEL), *leaks(data, call.origin(Kind.TEST))]
    return computed(call.args[1:]).marked(
        *marks, *([] if "predict" in call.name else [call.origin(Kind.SCORE)])
    )


def named_part(value: Value, name: str, at: Origin) -> Value:
    """Rows that the code cuts by hand, or holds out, are the part of the data that it calls them."""
    called = [kind for kind, names in PART_NAMES.items() if words(name) & names]
    if len(called) != 1 or value.real is None or len(value.rows) < 2 or value.has(Kind.MODEL, Kind.SCORE):
        return value
    if not value.has(*PARTS):
        side = at._replace(kind=called[0], detail="cut")
        return value.traced(without(value.real, Kind.FITTED).union([side], leaks(value, side)), value.made)
    held_out = [origin for origin in value.origins(Kind.TEST) if not origin.detail]
    if called[0] is Kind.VALIDATION and (held_out or value.has(Kind.SUBSET)):
        return value.traced(without(value.real, *PARTS) | {at._replace(kind=Kind.VALIDATION)}, value.made)
    return value
