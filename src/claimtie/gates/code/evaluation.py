"""Check F: what the scores are measured against, where the code tells."""

from collections import Counter

from claimtie.gates.code.case import Case, Result
from claimtie.gates.code.stand_in_data import is_synthetic
from claimtie.readers.code.values import DRAWN, Kind
from claimtie.readers.code.vocabulary import QUALITY, terms
from claimtie.schema.finding import EvalType

HUMAN = terms("rater raters annotator annotators likert mos")


def type_of(case: Case) -> EvalType | None:
    """The type of most scores that reach a shipped file."""
    scores = [result for result in case.results if result.metric & QUALITY and result.write.paths]
    shipped = [result for result in scores if case.files(result.write)]
    votes = Counter(kind for result in shipped or scores if (kind := _type(result)))
    return votes.most_common(1)[0][0] if votes else None


def _type(result: Result) -> EvalType | None:
    value = result.value
    if value.has(Kind.CIRCULAR):
        return "synthetic_proxy"
    if value.has(*DRAWN) and (value.real is None or is_synthetic(result)):
        return "simulation_only"
    if not value.has(Kind.DATA) or not (value.has(Kind.SCORE, Kind.MODEL) or result.words & HUMAN):
        return None
    if result.words & HUMAN and not value.has(Kind.MODEL):
        return "human_eval"
    return "self_supervised_proxy" if result.words & {"reconstruction", "recon", "contrastive"} else "real_gt"
