"""A figure of the paper that plots scores which are typed, drawn or worked out from a counter."""

import re
from collections import defaultdict
from pathlib import PurePosixPath

from claimtie.gates.code.case import Case, digits
from claimtie.gates.code.chain import MAX_CAUSES, Rule, causes
from claimtie.gates.code.simulated_result import CHANCE_WORDS, is_declared
from claimtie.gates.code.typed import claims_printing, copied_from_a_run
from claimtie.readers.code.files import base_name
from claimtie.readers.code.machine import Leaf, Write
from claimtie.readers.code.values import DRAWN, HOLE, Kind
from claimtie.readers.code.vocabulary import AGAINST_REFERENCE, terms, words
from claimtie.schema.finding import Finding, Location

RULE = Rule("invented-figure", "C", "Plot measured values, or caption the figure as a sketch.", "discard")
SCORES = AGAINST_REFERENCE - {"error", "err", "map"} | terms("loss reward perplexity")
NOT_MEASURED = CHANCE_WORDS | terms(
    "theory theoretical bound ideal target expected predicted fit trend schematic"
)
SKETCH = re.compile(r"illustrative|schematic|conceptual|sketch|hypothetical", re.I)
FEWEST_POINTS = 5  # fewer typed numbers are reference lines or a summary
ROUND_DIGITS = 2  # numbers that were retyped from a run have more


def check(case: Case) -> list[Finding]:
    by_name: dict[str, list[Write]] = defaultdict(list)
    for figure in case.flow.figures if not is_declared(case, []) else ():
        for name in {base_name(path) for path in figure.paths if HOLE not in base_name(path)}:
            by_name[name].append(figure)
    findings = []
    for name, figures in by_name.items():
        # A demo block may save made-up data under the name that the real run saves its figure as.
        series = [[leaf for leaf in figure.leaves if _is_invented(leaf)] for figure in figures]
        shown = _inclusion(case, name) if all(series) else None
        if shown is None:
            continue
        origins = {origin for leaves in series for leaf in leaves for origin in leaf.value.made or ()}
        numbers = {o.detail for o in origins if o.kind is Kind.TYPED and isinstance(o.detail, float)}
        made_up = [origin for origin in origins if origin.kind in (*DRAWN, Kind.PLACEHOLDER)]
        if not made_up and (len(numbers) < FEWEST_POINTS or _retyped(case, numbers, figures[0].script)):
            continue
        typed = (origin for origin in origins if origin.kind is Kind.TYPED)
        chain = [*causes(made_up, "not measured"), *causes(typed, "typed constant")]
        places = [case.locate(*cause) for cause in chain[:MAX_CAUSES]]
        message = f"The paper's figure ({shown}) plots scores that no data reaches, set at {places[0]}."
        places += [case.locate(figures[0].at, "saved here"), shown]
        rough = made_up or all(digits(number) <= ROUND_DIGITS for number in numbers)
        ran = not all(case.is_library(figure.script) for figure in figures)
        findings.append(
            RULE.finding("fail" if rough and ran and case.is_all_read else "warn", message, places)
        )
    return findings


def _is_invented(leaf: Leaf) -> bool:
    said, value = words(" ".join(leaf.labels)), leaf.value
    if value.real is not None or not said & SCORES or said & NOT_MEASURED:
        return False
    return not value.has(Kind.STEERED, Kind.FALLBACK) and (value.known or not value.has(Kind.PLACEHOLDER))


def _retyped(case: Case, numbers: set[float], script: str) -> bool:
    """With no results shipped, nothing shows that the numbers were not copied from a run."""
    traced = [claim for claim in case.claims if claim.status == "MATCH"]
    if not traced or 2 * len({claim.text for claim in claims_printing(numbers, traced)}) >= len(numbers):
        return True
    precise = [number for number in numbers if digits(number) > ROUND_DIGITS]
    return copied_from_a_run(case, precise or list(numbers), case.outputs(script))


def _inclusion(case: Case, name: str) -> Location | None:
    """Where the manuscript includes the figure, unless it calls it a sketch there."""
    manuscript = case.project.manuscript
    if manuscript is None:
        return None
    included = re.compile(rf"[(/{{\"]{re.escape(PurePosixPath(name).stem)}(?:\.\w{{3}})?[)}}\"]")
    for file in (file for file in manuscript.files if file.endswith((".tex", ".md"))):
        lines = case.log(file).split("\n")
        for number, line in enumerate(lines, 1):
            if included.search(line) and not SKETCH.search(" ".join(lines[number - 1 : number + 3])):
                return Location(file=file, line=number, role="the paper shows it", quote=line.strip()[:200])
    return None
