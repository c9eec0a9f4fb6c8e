"""Whether typed numbers are what a shipped file holds or the paper prints."""

import math
import re
from collections.abc import Iterable

from claimtie.gates.code.case import Case, Result, digits, is_telling
from claimtie.readers.code.values import Kind, Origin
from claimtie.schema.claim import Claim

DISTINCTIVE_DIGITS = 3  # fewer agree with something by chance
SCALES = (1, 100, 0.01)
NUMBER = re.compile(r"(?<![\w.])\d+\.\d+(?![\d.]*\.\d)")


def equal(typed: float, other: float, tolerance: float = 1e-6) -> bool:
    return any(math.isclose(abs(typed) * scale, abs(other), rel_tol=tolerance) for scale in SCALES)


def typed_numbers(result: Result) -> list[tuple[Origin, float]]:
    """The constants that the result may be, each with the place where it is typed."""
    origins = [origin for origin in result.value.made or () if origin.kind is Kind.TYPED]
    numbers = [(origin, float(origin.detail)) for origin in origins]
    folded = [n for n in result.value.constants if isinstance(n, float) and n not in (0, 1, 0.5, 100)]
    folded += [round(n, places) for n in folded if digits(n) > 6 for places in (3, 4)]
    return numbers + [(o, n) for n in folded if all(n != typed for _, typed in numbers) for o in origins[:2]]


def claims_printing(numbers: Iterable[float], claims: Iterable[Claim]) -> list[Claim]:
    """Those claims that print one of the numbers, or rest on a stored copy of one."""
    wanted = {f"{abs(number) * scale:.7g}" for number in numbers for scale in SCALES}
    return (
        [
            claim
            for claim in filter(is_telling, claims)
            if any(f"{abs(value):.7g}" in wanted for value in _values(claim))
        ]
        if wanted
        else []
    )


def _values(claim: Claim) -> list[float]:
    return [*map(float, NUMBER.findall(claim.text)[:1]), *(source.value for source in claim.sources[:1])]


def copied_from_a_run(case: Case, numbers: list[float], own_files: set[str]) -> bool:
    """Whether most of the numbers stand in results that other code wrote, and so were only retyped."""
    telling = [number for number in set(numbers) if digits(number) >= DISTINCTIVE_DIGITS] or set(numbers)
    own_names = {file.rpartition("/")[2] for file in own_files}
    found = 0
    for number in telling:
        places = len(f"{number:.10f}".rstrip("0").partition(".")[2])
        files = case.files_holding(number, places)
        found += any(file.rpartition("/")[2] not in own_names for file in files)
    return 3 * found >= 2 * len(telling)
