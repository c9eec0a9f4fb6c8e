"""Test rows that reach a model before it is scored on them."""

import re

from claimtie.gates.code.case import Case, Result
from claimtie.gates.code.chain import Rule, Suspect, causes, report
from claimtie.readers.code.values import Kind
from claimtie.readers.code.vocabulary import QUALITY, TESTING, TRAINING, VALIDATION, terms, words
from claimtie.schema.claim import Claim
from claimtie.schema.finding import Finding

RULE = Rule(
    "leakage",
    "A",
    "Fit and choose on training and validation rows only, and score the test rows once.",
    "rerun",
)
IN_SAMPLE = TRAINING | terms("insample resubstitution apparent fit fitted oracle leaky")
LOWER_IS_BETTER = terms(
    "loss error err mse rmse mae mape wer cer nll ece brier perplexity ppl fid regret lpips"
)
HELD_OUT = re.compile(
    r"\btest\b|held.?out|hold.?out|unseen|out.of.sample|generali[sz]|cross.validat|测试", re.I
)
ON_TRAINING_ROWS = re.compile(r"\btraining (?:set |data |rows )?(?:acc|err|loss|score|fit)|in.sample", re.I)
CHOSEN_ON_TEST = re.compile(
    r"oracle|(?:select|chos|pick|tun)\w+ (?:\w+ ){0,3}?test|best test|peak test", re.I
)


def check(case: Case) -> list[Finding]:
    return [*_fitted_before_split(case), *_chosen_on_test(case), *_scored_on_training_rows(case)]


def _scores(case: Case, kind: Kind) -> list[Result]:
    results = (r for r in case.marked(kind) if not r.words & IN_SAMPLE)
    return [
        r for r in results if r.metric & QUALITY or (not r.metric and r.value.has(Kind.SCORE) and r.measure)
    ]


def _fitted_before_split(case: Case) -> list[Finding]:
    suspects = []
    for result in _scores(case, Kind.LEAKED):
        marks = result.value.origins(Kind.LEAKED)
        if fits := [mark for mark in marks if mark.detail != "split"]:
            places = [*causes(fits, "fitted on test rows too"), *causes(set(marks) - set(fits), "split here")]
            # A scaler learns little from the test rows; a selector or a resampler learns their labels.
            suspects.append(
                Suspect(result, places, "fail" if any(f.detail == "labels" for f in fits) else "warn")
            )
    return report(case, RULE, "rests on a step that is fitted on the test rows too,", suspects)


def _chosen_on_test(case: Case) -> list[Finding]:
    suspects = [
        Suspect(result, causes(result.value.origins(Kind.CHOSEN), "the best test score is picked"), "warn")
        for result in _scores(case, Kind.CHOSEN)
        if result.value.has(Kind.TEST) and not result.words & VALIDATION and not _is_worst_case(result)
    ]
    return report(
        case, RULE, "is chosen by its own test score", suspects, lambda _: bool(case.says(CHOSEN_ON_TEST))
    )


def _is_worst_case(result: Result) -> bool:
    worst = "max" if result.measure & LOWER_IS_BETTER else "min"
    return "worst" in result.words or all(mark.detail == worst for mark in result.value.origins(Kind.CHOSEN))


def _scored_on_training_rows(case: Case) -> list[Finding]:
    suspects = []
    for result in _scores(case, Kind.MODEL):
        value = result.value
        only_training = value.has(Kind.TRAIN) and not value.has(Kind.TEST, Kind.VALIDATION, Kind.UNKNOWN)
        only_training = only_training and not value.has(Kind.SUBSET)
        if not (value.has(Kind.SEEN) or only_training) or words(" ".join(result.leaf.beside)) & IN_SAMPLE:
            continue
        claims = [claim for claim in case.claims_on([result]) if result.words & TESTING or not _admits(claim)]
        called_test = result.words & (TESTING | VALIDATION) or any(HELD_OUT.search(c.context) for c in claims)
        if not called_test and not (claims and case.says(HELD_OUT) and "loss" not in result.metric):
            continue
        seen = value.origins(Kind.SEEN)
        places = causes((mark for mark in seen if not mark.detail), "scored on the same rows")
        places += causes((mark for mark in seen if mark.detail), "fitted here")
        places = places or causes(value.origins(Kind.TRAIN), "training rows")
        places += causes(value.origins(Kind.SCORE, Kind.MODEL), "scored here")
        proven = called_test and seen and only_training
        suspects.append(
            Suspect(
                result,
                [*places, *causes(result.write.callers, "called here")],
                "fail" if proven else "warn",
                tuple(claims),
            )
        )
    return report(case, RULE, "is scored on rows that the model was trained on,", suspects)


def _admits(claim: Claim) -> bool:
    return bool(
        ON_TRAINING_ROWS.search(claim.context)
        or (words(claim.context) & TRAINING and not HELD_OUT.search(claim.context))
    )
