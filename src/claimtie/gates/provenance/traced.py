"""What the rules see: a project whose claims have been tied."""

from collections.abc import Iterable
from dataclasses import dataclass

from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.grid import Grid
from claimtie.gates.provenance.index import ValueIndex
from claimtie.gates.provenance.run_names import RunName
from claimtie.readers.project import Project
from claimtie.schema.finding import Location


@dataclass
class Traced:
    project: Project
    index: ValueIndex
    names: dict[str, RunName]
    claims: list[Binding]
    grids: list[Grid]


def chain(claims: Iterable[Binding]) -> list[Location]:
    """The first claim and its stored value, then each further line of the paper and of the results."""
    places: dict[tuple[str, int | None, int | None], Location] = {}
    for claim in claims:
        for place in filter(None, (claim.place, claim.stored_place)):
            places.setdefault((place.file, place.page, place.line), place)
    return list(places.values())
