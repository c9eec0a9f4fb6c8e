"""Different conditions with the very same results, as when a switch has no effect."""

import re
from collections import defaultdict

from claimtie.gates.code.case import Case, digits
from claimtie.gates.code.chain import MAX_SHOWN, Rule, stored_at
from claimtie.readers.code.vocabulary import QUALITY, SETTING, terms, words
from claimtie.schema.evidence import Evidence
from claimtie.schema.finding import Finding

RULE = Rule(
    "identical-results", "C", "Check that each condition changes what runs, then run them again.", "rerun"
)
FEWEST_DIGITS = 7  # in all of a condition's scores together; coarser ones tie by chance
REPEATS = terms(
    "best final last summary overall selected mean median min max avg average macro micro weighted default"
)
BY_DESIGN = re.compile(
    r"by (?:design|construction)|equivalent|reduces to|coincides?|determin\w+|lossless|"
    r"exactly the same output",
    re.I,
)
MAX_FINDINGS = 5

Condition = tuple[str, tuple[str, ...]]


def check(case: Case) -> list[Finding]:
    conditions: dict[Condition, list[Evidence]] = defaultdict(list)
    for file in case.project.inventory.results:
        for item in case.evidence.get(file, ()):
            key = words(item.path[-1]) if item.path else frozenset()
            if key & QUALITY and not key & SETTING and len(item.path) < 5:
                conditions[file, item.path[:-1]].append(item)
    alike: dict[tuple[object, ...], list[Condition]] = defaultdict(list)
    for (file, path), items in conditions.items():
        scores = tuple((item.path[-1], item.value) for item in items)
        if (
            sum(digits(value) for value in {item.value for item in items}) >= FEWEST_DIGITS
            and not words(" ".join(path)) & REPEATS
        ):
            alike[file if path else "", len(path), scores].append((file, path))
    cited = defaultdict(list)
    for claim in case.claims:
        for source in claim.sources[:1]:
            cited[source.file, source.locator].append(claim)
    findings = []
    for group in (group for group in alike.values() if len(group) > 1):
        names = [".".join(path) or file for file, path in group]
        if not _named_apart(group):
            continue
        claims = [claim for c in group for item in conditions[c] for claim in cited[item.file, item.locator]]
        printed_twice = len({(claim.text, claim.line) for claim in claims}) > len(
            {claim.text for claim in claims}
        )
        if (case.sentences and not printed_twice and not claims) or _declared(case, names):
            continue
        first = [conditions[condition][0] for condition in group[:MAX_SHOWN]]
        places = list(map(stored_at, first))
        message = (
            f"{' and '.join(f'`{name}`' for name in names[:MAX_SHOWN])} have the same results in every digit."
        )
        findings.append(
            RULE.finding("warn", message, [*places, *(c.location for c in claims[:MAX_SHOWN])], claims)
        )
    return findings[:MAX_FINDINGS]


def _named_apart(group: list[Condition]) -> bool:
    """Whether two are siblings with names of their own, and not copies of a file or rows by position."""
    (first_file, first), (second_file, second) = group[:2]
    if not first:
        first, second = tuple(first_file.split("/")), tuple(second_file.split("/"))
    differing = [(a, b) for a, b in zip(first, second, strict=False) if a != b]
    by_position = any(
        a.startswith("[") or words(a) & {"epoch", "step", "iter", "round"} for a, _ in differing
    )
    copied = any(
        words(" ".join(pair)) & {"results", "outputs", "backup", "copy"}
        for pair in differing
        if first_file != second_file and "." not in pair[0]
    )
    return len(first) == len(second) and len(differing) == 1 and not by_position and not copied


def _declared(case: Case, names: list[str]) -> bool:
    """Whether the paper says that they tie by design, and does not offer the tie as a finding."""
    named = words(" ".join(names))
    return any(words(sentence.text) & named for sentence in case.says(BY_DESIGN))
