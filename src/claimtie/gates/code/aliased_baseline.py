"""One measured score written under the names of two methods."""

from collections import defaultdict
from itertools import combinations

from claimtie.gates.code.case import Case, Result, digits
from claimtie.gates.code.chain import Rule, Suspect, causes, report
from claimtie.readers.code.values import HOLE, Kind
from claimtie.readers.code.vocabulary import terms, words
from claimtie.schema.finding import Finding

RULE = Rule("aliased-baseline", "C", "Run each method, and report its own score.", "discard")
MAX_METHODS = 8
TIE_DIGITS = 4  # two runs of one function tie more coarsely than this by chance
REPEATS = terms(
    "best final last overall summary main primary headline selected mean avg metrics results result test val "
    "default full reference history runs raw per all total value"
)
"""Labels under which a score is repeated on purpose."""


def check(case: Case) -> list[Finding]:
    same: dict[tuple[object, ...], list[Result]] = defaultdict(list)
    for result in case.results:
        if (
            result.measure
            and result.write.paths
            and result.value.made is None
            and result.value.has(Kind.SCORE)
        ):
            same[result.write.at, result.value.real, result.metric].append(result)
    suspects = []
    for results in (group for group in same.values() if len(group) > 1):
        names = {_method(result): result for result in results}
        for first, second in combinations(list(names)[:MAX_METHODS], 2):
            if first - second and second - first and _stored_alike(case, names[first], names[second]):
                scored = causes(names[first].value.origins(Kind.SCORE), "one score serves two names")
                suspects += [Suspect(names[name], scored, "warn") for name in (first, second)]
    return report(case, RULE, "is the very score of another method,", suspects)


def _method(result: Result) -> frozenset[str]:
    beside = (name for name in result.leaf.beside if HOLE not in name)
    return words(" ".join([*result.leaf.labels, *beside])) - result.metric - REPEATS


def _stored_alike(case: Case, first: Result, second: Result) -> bool:
    """The analysis may take two scores for one, so the shipped file must agree."""
    one, other = ([e for e in case.stored(r) if _method(r) <= words(e.locator)][:50] for r in (first, second))
    fewest_digits = 2 if first.value is second.value else TIE_DIGITS
    pairs = list(zip(one, other, strict=False))
    return bool(pairs) and all(
        a is not b and a.value == b.value and digits(a.value) >= fewest_digits for a, b in pairs
    )
