"""A score of predictions that no system made: the labels with noise, or plain draws."""

import re

from claimtie.gates.code.case import Case
from claimtie.gates.code.chain import Rule, Suspect, causes, report
from claimtie.gates.code.simulated_result import CHANCE_WORDS, MEASURED_ON_DATA, is_declared
from claimtie.readers.code.values import DRAWN, Kind
from claimtie.readers.code.vocabulary import words
from claimtie.schema.finding import Finding

RULE = Rule("fake-predictions", "C", "Score the predictions of the system that the paper names.", "discard")
BY_CHANCE = re.compile(r"random|chance|shuffl|permut|nois|corrupt|oracle|随机", re.I)


def check(case: Case) -> list[Finding]:
    findings = []
    for kind, what in ((Kind.MIMICKED, "made from the labels"), (Kind.GUESSED, "random draws")):
        suspects = []
        for result in case.marked(kind):
            said = words(" ".join([*result.leaf.labels, *result.leaf.beside]))
            claims = case.claims_on([result])
            if not result.measure & MEASURED_ON_DATA - {"psnr", "ssim"} or said & (CHANCE_WORDS | {"noisy"}):
                continue
            if any(BY_CHANCE.search(claim.context) for claim in claims):
                continue
            places = [
                *causes(result.value.origins(*DRAWN), "random draw"),
                *causes(result.value.origins(kind), "scored here"),
            ]
            proven = not result.value.has(Kind.MODEL)
            suspects.append(Suspect(result, places, "fail" if proven else "warn"))
        findings += report(
            case,
            RULE,
            f"scores predictions that are {what},",
            suspects,
            lambda claims: is_declared(case, claims),
        )
    return findings
