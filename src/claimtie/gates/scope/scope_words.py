"""Sweeping words about an evaluation that had one dataset and one seed."""

import re

from claimtie.gates.code.case import Case, quoted
from claimtie.gates.code.chain import Rule
from claimtie.gates.scope.counts import is_about_others
from claimtie.gates.scope.dataset_count import NOT_DONE, count_run
from claimtie.gates.scope.seed_count import seeds_in_code, stored_seeds
from claimtie.schema.finding import Finding

RULE = Rule("scope-words", "E", "Say what was run in place of the sweeping word.")
SWEEPING = re.compile(
    r"\b(?:comprehensive|extensive|exhaustive|thorough|large.scale)(?:ly)? (?:\w+ )?"
    r"(?:experiment|evaluat|benchmark|stud|test|validat)\w*"
    r"|\b(?:across|on|over|to) (?:an? )?(?:diverse|many|multiple|several|various|numerous|any|"
    r"(?:wide|broad) (?:range|variety|suite) of) (?:[\w-]+ ){0,2}?"
    r"(?:data ?sets?|benchmarks|domains|corpora|architectures|settings|tasks|conditions|scenes|scenarios)"
    r"|\b(?:generali[sz]es?|robust) (?:\w+ )?across|大量实验|广泛的?实验|全面的?(?:实验|评估)",
    re.I,
)
FEW_SEEDS = 2


def check(case: Case) -> list[Finding]:
    sentences = [
        s for s in case.says(SWEEPING) if not is_about_others(s.section) and not NOT_DONE.search(s.text)
    ]
    if not sentences or count_run(case) != 1:
        return []
    seeds = len(stored_seeds(case)[0]) or seeds_in_code(case) or 1
    match = SWEEPING.search(sentences[0].text)
    if match is None or (seeds > FEW_SEEDS and "across" not in match[0]):
        return []
    message = (
        f'The paper says "{match[0]}", but the project shows one dataset and {seeds} seed{"s" * (seeds > 1)}.'
    )
    return [RULE.finding("warn", message, map(quoted, sentences[:3]))]
