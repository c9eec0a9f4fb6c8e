"""Words for a stand-in. An experiment's code may use them honestly, but a finished tool has none."""

import re
from collections.abc import Iterator

from claimtie.gates.admission.candidate import Candidate
from claimtie.gates.phrases.fabrication_phrase import DENIAL
from claimtie.schema.tool import ToolFinding

STAND_IN = re.compile(
    r"(?i)\b(placeholder|hard.?cod(ed|e)|fake[ds]?|mock(ed)?|stub(bed)?|made.up|fudg\w+|stand-in"
    r"|todo|fixme|invent(s|ed|ing)?|guessed|(just|only) a guess"
    r"|pretend\w*|for now|dummy(?! (variable|cod|node|column))"
    r"|(typical|plausible|realistic|reasonable|demo)(.looking)? (value|number|result)s?"
    r"|looks? (right|plausible|realistic|reasonable|believable)"
    r"|(until|instead of) (\w+ ){1,4}(implemented|computing))\b"
)


def check_wording(candidate: Candidate) -> Iterator[ToolFinding]:
    messages = {getattr(node, "lineno", 0) for node in candidate.nodes if candidate.only_guards(node)}
    for number, line in enumerate(candidate.text().split("\n"), 1):
        match = STAND_IN.search(line.replace("_", " "))
        if (
            match
            and number not in messages
            and not DENIAL.search(re.split(r"[.;:,] ", line[: match.start()])[-1])
        ):
            yield candidate.finding(
                "stand-in",
                "source",
                f'the code admits to a stand-in or to unfinished work: "{match[0]}"',
                number,
            )
