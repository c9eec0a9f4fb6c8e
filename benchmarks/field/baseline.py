"""The rule to beat: a number is right if it occurs anywhere in the results."""

from bisect import bisect_left

from claimtie.readers.project import Project
from claimtie.schema.claim import Claim, Source
from claimtie.schema.manuscript import Number


def occurs_anywhere(project: Project) -> list[Claim]:
    """Checks every decimal and percentage, as it is and as a fraction, with claimtie's own readers."""
    if project.manuscript is None:
        return []
    stored = sorted(
        {
            (abs(amount), value.file)
            for value in project.evidence
            for amount in value.series or [value.value]
            if amount == amount
        }
    )
    cells = (cell for table in project.manuscript.tables for row in table.rows for cell in row)
    numbers = [number for passage in (*project.manuscript.sentences, *cells) for number in passage.numbers]
    return [_claim(number, stored) for number in numbers if number.step < 1 or number.unit == "%"]


def _claim(number: Number, stored: list[tuple[float, str]]) -> Claim:
    found: dict[str, float] = {}
    for scale in (1, 100):
        low, high = ((abs(number.value) + side * number.step * 0.5001) / scale for side in (-1, 1))
        for amount, file in stored[bisect_left(stored, (low, "")) : bisect_left(stored, (high, ""))]:
            found.setdefault(file, amount)
    return Claim(
        id="",
        file=number.file,
        line=number.line,
        text=number.text,
        status="MATCH" if found else "UNTRACEABLE",
        sources=[Source(file=file, locator="", value=amount) for file, amount in found.items()],
    )
