"""Metrics: what an output is compared with, and what its score is then used to pick."""

import ast

from claimtie.readers.code.learning import model_output
from claimtie.readers.code.machine import Call, Machine
from claimtie.readers.code.values import (
    DRAWN,
    NOTHING,
    Kind,
    Origin,
    Value,
    computed,
    flat,
    join,
    without,
)
from claimtie.readers.code.vocabulary import (
    AGAINST_REFERENCE,
    OUTPUTS,
    terms,
    words,
)

METRIC_WORDS = (AGAINST_REFERENCE - {"map", "err", "em", "exact"}) | terms(
    "roc score similarity pearsonr spearmanr kendalltau confusion classification psnr peak"
)
OUTPUT_FIRST = ("torch", "sacrebleu")


def is_metric(call: Call) -> bool:
    named = " ".join(
        [
            call.name,
            *(text for value in call.inputs[2:] for text in flat(value).strings if call.name == "evaluate"),
        ]
    )
    return bool(words(named) & METRIC_WORDS) and len(call.inputs) >= 2


def accumulate(call: Call) -> Value:
    """A metric object's update and compute."""
    for thing in call.things if len(call.args) > 2 else ():
        thing.fitted_on = metric(call)
    return join(thing.fitted_on for thing in call.things)


def score(call: Call) -> Value:
    """A model's own `score(X, y)`."""
    output = model_output(call, call.args[0], call.args[1:2])
    return _scored(call, flat(call.argument(2, "y")), output, ordered=True)


def metric(call: Call) -> Value:
    arrays = call.args if call.module else call.args[1:]
    truth = next((call.keywords[k] for k in ("y_true", "references", "target") if k in call.keywords), None)
    output = next((v for k, v in call.keywords.items() if k in {"y_pred", "y_score", "predictions"}), None)
    if truth and output:
        return _scored(call, flat(truth), flat(output), ordered=True)
    if len(arrays) < 2:
        return computed(call.inputs).marked(call.origin(Kind.SCORE))
    first, second = flat(arrays[0]), flat(arrays[1])
    if call.module.startswith(OUTPUT_FIRST):
        first, second = second, first
    return _scored(call, first, second, ordered=call.module.startswith("sklearn"))


def _scored(call: Call, truth: Value, output: Value, *, ordered: bool) -> Value:
    if truth is NOTHING:
        return output.marked(call.origin(Kind.SCORE))
    marks = [] if "loss" in call.name else compared(call.machine, call.node, truth, output, ordered=ordered)
    marks += [origin for origin in output.origins(Kind.SELF_SCALED) if origin.detail == "output"]
    for peak in (value.statistic for value in call.keywords.values() if value.statistic):
        if peak[1].lineage & output.lineage and not peak[1].lineage & truth.lineage:
            marks.append(call.origin(Kind.SELF_SCALED, "score"))
    if is_labelled(truth) or is_labelled(output):
        truth, output = (
            side.traced(without(side.real, Kind.CIRCULAR), None) if side.real else side
            for side in (truth, output)
        )
    marks += [Origin(Kind.SWEPT)] if call.name.endswith("_curve") else []
    return computed([truth, output]).marked(call.origin(Kind.SCORE), *marks)


def _names_references(path: str) -> bool:
    name = words(path.rpartition("/")[2])
    return bool(name & terms("qrels gold truth gt refs references annotations")) and not name & OUTPUTS


def is_labelled(value: Value) -> bool:
    """Data that no model touched. Whatever is compared with it is a prediction."""
    return value.has(Kind.DATA) and not value.has(Kind.MODEL)


def compared(
    machine: Machine, node: ast.expr | ast.stmt, truth: Value, output: Value, *, ordered: bool
) -> list[Origin]:
    """What is amiss in comparing these two. Unless `ordered`, either may be the reference."""
    summaries = [value.statistic[1] for value in (truth, output) if value.statistic]
    centring = len(summaries) == 2 or any(
        whole.lineage <= truth.lineage & output.lineage for whole in summaries
    )
    if truth.has(Kind.SCORE) or output.has(Kind.SCORE) or centring:
        return []
    for side in (truth, output) if ordered or isinstance(node, ast.Call | ast.Compare) else ():
        hops = [hop for hop in side.origins(Kind.STORED) if _names_references(str(hop.detail))]
        if hops and side.has(Kind.MODEL) and not side.has(Kind.DATA):
            causes = [
                cause._replace(kind=Kind.CIRCULAR, detail=cause.kind.name)
                for cause in side.origins(Kind.MODEL, Kind.STORED)
            ]
            return [machine.origin(Kind.CIRCULAR, node, "wholly"), *causes]
    ours, theirs = set(truth.origins(Kind.APPLIED)), set(output.origins(Kind.APPLIED))
    if twice := [
        call for a in ours - theirs for b in theirs - ours if a.detail == b.detail for call in (a, b)
    ]:
        marks = [call._replace(kind=Kind.CIRCULAR, detail=Kind.MODEL.name) for call in twice]
        return [machine.origin(Kind.CIRCULAR, node, "twice"), *marks]
    if truth.has(Kind.MODEL) and output.has(Kind.MODEL):
        wholly = not truth.has(Kind.DATA, Kind.UNKNOWN) and not output.has(Kind.DATA, Kind.UNKNOWN)
        patched = ordered or bool(
            truth.lineage & output.lineage and not isinstance(node, ast.BinOp | ast.AugAssign)
        )
        patched = patched and not truth.has(Kind.UNKNOWN)
        if wholly or (patched and not (output.has(Kind.DATA) and (ordered or truth.has(Kind.DATA)))):
            causes = [*truth.origins(Kind.MODEL, Kind.STORED), *output.origins(Kind.MODEL, Kind.STORED)]
            marks = [cause._replace(kind=Kind.CIRCULAR, detail=cause.kind.name) for cause in causes]
            return [machine.origin(Kind.CIRCULAR, node, "wholly" if wholly else "partly"), *marks]
    if isinstance(node, ast.BinOp | ast.AugAssign):
        return []
    for labels, guess in [(truth, output)] if ordered else [(truth, output), (output, truth)]:
        if (
            guess.has(Kind.MODEL)
            and is_labelled(labels)
            and labels.lineage
            and labels.lineage < guess.lineage
        ):
            return [machine.origin(Kind.MIMICKED, node)]
        if guess.has(Kind.MODEL, Kind.COMPUTED) or not set(guess.origins(*DRAWN)) - set(
            labels.origins(*DRAWN)
        ):
            continue
        if labels.lineage and labels.lineage <= guess.lineage:
            return [machine.origin(Kind.MIMICKED, node)]
        if guess.real is None and labels.has(Kind.DATA) and not labels.has(Kind.MODEL):
            return [machine.origin(Kind.GUESSED, node)]
    return []


def chosen(machine: Machine, node: ast.expr | ast.stmt, scores: Value, how: str = "") -> list[Origin]:
    """A mark for picking the best of these scores, if they were taken on test rows alone."""
    if scores.has(Kind.SCORE) and scores.has(Kind.TEST) and not scores.has(Kind.VALIDATION):
        return [machine.origin(Kind.CHOSEN, node, "min" if "min" in how else "max" if "max" in how else "")]
    return []
