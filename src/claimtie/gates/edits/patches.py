"""Turns a refiner's fix to the code into a patch for a person to read. Nothing applies or runs it."""

import ast
from dataclasses import dataclass

from claimtie.gates.edits.doubts import against_code
from claimtie.gates.edits.draft import unified_diff
from claimtie.readers.project import Project
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.finding import Finding
from claimtie.schema.heal import Patch
from claimtie.store.secrets import mask

MOST_FAULTS = 5
MOST_FILES = 2  # for a fault: where the value is made, and where it is written
REACH = 40  # lines either side, which hold most functions whole
LONGEST_EXCERPT = 8000


@dataclass(frozen=True)
class CodeFault:
    message: str
    remedy: str
    excerpts: dict[str, str]


def code_faults(project: Project, findings: list[Finding]) -> list[CodeFault]:
    faults = []
    for finding in findings:
        if finding.counts and finding.verified and against_code(finding, project.inventory):
            excerpts: dict[str, str] = {}
            for place in finding.locations:
                is_script = place.file in project.inventory.code and place.file.endswith(".py")
                if is_script and place.line and len(excerpts) < MOST_FILES:
                    lines = project.folder.text(place.file).splitlines()
                    excerpt = "\n".join(lines[max(0, place.line - REACH) : place.line + REACH])
                    excerpts.setdefault(place.file, excerpt[:LONGEST_EXCERPT])
            faults += [CodeFault(finding.message, finding.remedy, excerpts)] if excerpts else []
    return faults[:MOST_FAULTS]


def patch(project: Project, faults: list[CodeFault], file: str, old: str, new: str, reason: str) -> Patch:
    if not any(file in fault.excerpts for fault in faults):
        raise ClaimtieError("no finding is against that file")
    text = project.folder.text(file)
    if "\r\n" in text:
        old, new = (part.replace("\r\n", "\n").replace("\n", "\r\n") for part in (old, new))
    if old == new or text.count(old) != 1:
        raise ClaimtieError("the code that it replaces does not stand exactly once in the file")
    fixed = text.replace(old, new)
    try:
        ast.parse(fixed)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise ClaimtieError("the result is not valid Python") from error
    return Patch(file=file, reason=mask(reason), diff=mask(unified_diff(file, text, fixed)))
