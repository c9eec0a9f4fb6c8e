"""A score whose reference is itself the output of a model."""

import re

from claimtie.gates.code.case import REPORTED, Case, Result
from claimtie.gates.code.chain import Rule, Suspect, causes, report
from claimtie.readers.code.values import Kind
from claimtie.readers.code.vocabulary import AGAINST_REFERENCE, terms
from claimtie.schema.claim import Claim
from claimtie.schema.finding import Finding

RULE = Rule(
    "fake-ground-truth",
    "A",
    "Score against the dataset's labels, or call the score a proxy for them.",
    "rerun",
)
BETWEEN_MODELS = terms(
    "agreement agree consistency consistent fidelity drift flip flips stability similarity teacher "
    "pseudo proxy "
    "distill distillation disagreement diff delta shift change match reconstruction recon "
    "approximation approx "
    "quantization quant surrogate overlap loss"
)
"""Measures whose point is to compare two outputs."""
DISTANCES = terms("error err mse rmse mae")
"""These are also taken between embeddings, on purpose."""
PROXY = re.compile(
    r"\bproxy\b|pseudo.?(?:label|ground|ref|mask|depth)|silver|agreement|agrees? with|fidelity|"
    r"self.consisten|"
    r"\b(?:model|teacher|machine|llm).(?:generated|labell?ed|derived)|surrogate|伪标签|代理",
    re.I,
)
SCORING = re.compile(r"evaluat|measur|scor|report|metric|against|reference|ground.truth|评估", re.I)


def check(case: Case) -> list[Finding]:
    suspects = []
    for result in case.marked(Kind.CIRCULAR):
        if result.words & BETWEEN_MODELS:
            continue
        if not result.measure & (AGAINST_REFERENCE | {"score", "success", "pass", REPORTED}):
            continue
        marks = result.value.origins(Kind.CIRCULAR)
        sites = [mark for mark in marks if mark.detail in {"wholly", "partly", "twice"}]
        places = causes(sites, "both sides of this comparison are model output")
        places += causes((mark for mark in marks if mark.detail == "MODEL"), "model output")
        places += causes((mark for mark in marks if mark.detail == "STORED"), "passes through a file")
        # Where labels also reach the score, the comparison of outputs may only select its rows.
        alone = not result.value.has(Kind.DATA, Kind.UNKNOWN) or any(site.detail == "twice" for site in sites)
        proven = alone and result.metric & AGAINST_REFERENCE - DISTANCES
        if sites:
            suspects += [
                Suspect(r, places, "fail" if proven else "warn") for r in [result, *_sharing(case, result)]
            ]

    def excuse(claims: list[Claim]) -> bool:
        declared = any(SCORING.search(sentence.text) for sentence in case.says(PROXY))
        return declared or any(PROXY.search(claim.context) for claim in claims)

    return report(
        case, RULE, "compares model output with a reference made from model output", suspects, excuse
    )


def _sharing(case: Case, result: Result) -> list[Result]:
    """The other scores against a reference that a home-made predictor made."""
    lines = {
        (mark.file, mark.line)
        for mark in result.value.origins(Kind.CIRCULAR)
        if mark.detail == Kind.MODEL.name
    }
    calls = {call for call in result.value.origins(Kind.APPLIED) if (call.file, call.line) in lines}
    return [
        r
        for r in case.siblings(result)
        if r.metric & AGAINST_REFERENCE and calls.intersection(r.value.origins(Kind.APPLIED))
    ]
