"""A measured score moved by a constant or a draw: a bonus for one method, or a baseline made from another."""

from claimtie.gates.code.case import Case, Result
from claimtie.gates.code.chain import Rule, Suspect, causes, report
from claimtie.readers.code import RETURNED
from claimtie.readers.code.values import Kind
from claimtie.readers.code.vocabulary import QUALITY, terms
from claimtie.schema.finding import Finding, Severity

RULE = Rule("padded-score", "C", "Report each method's score as measured.", "discard")
DERIVED_ON_PURPOSE = terms(
    "ci center centre interval wilson budget lower upper low high lo hi gap gain delta diff "
    "difference improvement over vs above excess relative "
    "adjusted corrected penalized penalised margin drop change loss reward objective"
)


def check(case: Case) -> list[Finding]:
    by_name, others = [], []
    for result in case.marked(Kind.ADJUSTED):
        marks = result.value.origins(Kind.ADJUSTED)
        sites = [mark for mark in marks if mark.detail != "cause"]
        if not sites or result.words & DERIVED_ON_PURPOSE:
            continue
        if not (result.measure or RETURNED in result.write.paths):
            continue
        places = [*causes(sites, "the score is moved here"), *causes(set(marks) - set(sites), "by this")]
        if any(site.detail == "name" for site in sites) or _differs_by_method(case, result):
            proven = RETURNED in result.write.paths or (result.metric & QUALITY and not _in_prose(result))
            by_name.append(Suspect(result, places, "fail" if proven else "warn"))
        elif any(site.detail == "raw by name" for site in sites) and result.metric & QUALITY:
            by_name.append(Suspect(result, places, "warn"))
        else:
            others.append(
                Suspect(result, places, _ceiling(case, result, drawn=any(s.detail == "draw" for s in sites)))
            )
    return [
        *report(case, RULE, "gets a bonus or a penalty by the method's name", by_name),
        *report(case, RULE, "is another measured score, moved by a constant or a draw", others),
    ]


def _in_prose(result: Result) -> bool:
    """A written report has every method's score, and nothing tells which of its numbers got the bonus."""
    claims = result.case.claims_on([result])
    return bool(claims) and not result.case.stored(result) and not any(claim.sources for claim in claims)


def _differs_by_method(case: Case, result: Result) -> bool:
    """Whether the same score of another method is moved at the same place by another constant."""
    marks = set(result.value.origins(Kind.ADJUSTED))
    others = (
        set(o.value.origins(Kind.ADJUSTED))
        for o in case.siblings(result)
        if o.leaf.labels[-1:] == result.leaf.labels[-1:]
    )
    return any(
        marks & other and any(mark.detail == "cause" for mark in marks - other) and other - marks
        for other in others
    )


def _ceiling(case: Case, result: Result, *, drawn: bool) -> Severity:
    value = result.value
    plain = [other for other in case.siblings(result) if not other.value.has(Kind.ADJUSTED)]
    raw = all(str(mark.detail).startswith("raw") for mark in value.origins(Kind.ADJUSTED))
    if raw or (not drawn and not value.has(Kind.SCORE)):
        # Any summary may be rescaled, unless it then stands beside itself under the same metric.
        twin = any(other.value.lineage == value.lineage and other.metric == result.metric for other in plain)
        return "warn" if twin and result.metric else "note"
    scored = set(value.origins(Kind.SCORE))
    unmoved = [other for other in plain if scored.intersection(other.value.origins(Kind.SCORE))]
    if result.metric & QUALITY and (drawn or any(other.metric == result.metric for other in unmoved)):
        return "fail"
    if RETURNED in result.write.paths:
        return "fail" if drawn else "note"
    alike = any(other.words & result.words or not (other.metric or result.metric) for other in unmoved)
    return "warn" if alike or result.measure & QUALITY else "note"
