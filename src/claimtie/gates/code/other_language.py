"""Code that the flow analysis does not read."""

from claimtie.gates.code.case import Case
from claimtie.gates.code.chain import MAX_SHOWN, Rule
from claimtie.schema.finding import Finding, Location

RULE = Rule("other-language", "C", "Name a reviewer, who reads code in any language.")


def check(case: Case) -> list[Finding]:
    files = case.project.inventory.other_code
    if not files:
        return []
    suffixes = ", ".join(sorted({f".{file.rpartition('.')[2]}" for file in files}))
    message = f"Code that is not Python ({suffixes}; {len(files)} in all) is left to the reviewer."
    return [
        RULE.finding(
            "note", message, (Location(file=file, role="not analysed") for file in files[:MAX_SHOWN])
        )
    ]
