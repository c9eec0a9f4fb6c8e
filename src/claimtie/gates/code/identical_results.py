"""Different conditions with the very same results, as when a switch has no effect."""

import re
from collections import defaultdict

from claimtie.gates.code.case import Case, digits
from claimtie.gates.code.chain import MAX_SHOWN, Rule, stored_at
from claimtie.readers.code.vocabulary import QUALITY, SETTING, terms, words
from claimtie.schema.claim import Claim
from claimtie.schema.evidence import Evidence
from claimtie.schema.finding import Finding

RULE = Rule(
    "identical-results", "C", "Check that each condition changes what runs, then run them again.", "rerun"
)
FEWEST_DIGITS = 6  # in all of a condition's scores together; coarser ones tie by chance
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
    cited: dict[tuple[str, str], list[Claim]] = defaultdict(list)
    for claim in case.claims:
        for source in (source for source in claim.sources if source.value == claim.sources[0].value):
            cited[source.file, source.locator].append(claim)
    conditions = _conditions(case, {words(locator.rpartition(".")[2]) for _, locator in cited})
    alike: dict[tuple[object, ...], list[Condition]] = defaultdict(list)
    for (file, path), items in conditions.items():
        precise = sum(digits(value) for value in {item.value for item in items}) >= FEWEST_DIGITS
        if precise and not words(" ".join(part for part in path if "=" not in part)) & REPEATS:
            scores = tuple((item.path[len(path) :], item.value) for item in items)
            alike[file if path else "", len(path), scores].append((file, path))
    findings = []
    reported: set[Evidence] = set()
    for group in (group for group in alike.values() if len(group) > 1 and _named_apart(group)):
        names = [".".join(path) or file for file, path in group]
        items = [item for condition in group for item in conditions[condition]]
        claims = list({c.id: c for item in items for c in cited.get((item.file, item.locator), ())}.values())
        if (case.sentences and not claims) or _declared(case, names) or set(items) <= reported:
            continue
        reported.update(items)
        places = [stored_at(conditions[condition][0]) for condition in group[:MAX_SHOWN]]
        places += [claim.location for claim in claims[:MAX_SHOWN]]
        listed = " and ".join(f"`{name}`" for name in names[:MAX_SHOWN])
        findings.append(
            RULE.finding("warn", f"{listed} have the same results in every digit.", places, claims)
        )
    return findings[:MAX_FINDINGS]


def _conditions(case: Case, printed_keys: set[frozenset[str]]) -> dict[Condition, list[Evidence]]:
    """The scores of each condition. A key that names no metric may itself be a condition, with one score."""
    conditions: dict[Condition, list[Evidence]] = defaultdict(list)
    for file in case.project.inventory.results:
        for item in (item for item in case.evidence.get(file, ()) if 0 < len(item.path) < 5):
            key = words(item.path[-1])
            if not key & SETTING and (key & QUALITY or key in printed_keys):
                conditions[file, item.path[:-1]].append(item)
            if not key & (QUALITY | SETTING) and key in printed_keys:
                conditions[file, item.path].append(item)
    return conditions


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
