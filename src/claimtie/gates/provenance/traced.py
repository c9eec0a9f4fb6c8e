"""What the rules see: a project whose claims have been tied."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.grid import Grid
from claimtie.gates.provenance.ledger import Ledger
from claimtie.gates.provenance.run_names import RunName
from claimtie.readers.project import Project
from claimtie.schema.finding import Location


@dataclass
class Traced:
    project: Project
    names: dict[str, RunName]
    claims: list[Binding]
    grids: list[Grid]
    ledger: Ledger
    reported: set[Binding] = field(default_factory=set)
    absent_files: list[str] = field(default_factory=list)
    """Result files that the paper cites and the project lacks, which shows that it is not shipped whole."""

    def take(self, has_cause: Callable[[Binding], bool]) -> list[list[Binding]]:
        """The flagged claims whose root passes the test, by cause. No later rule reports them again."""
        groups: dict[object, list[Binding]] = defaultdict(list)
        for claim in self.claims:
            root = claim.root
            if claim not in self.reported and (claim.status != "MATCH" or claim.fault) and has_cause(root):
                groups[root.table or (root.value.key if root.value else 0) or root.passage].append(claim)
                self.reported.add(claim)
        return [sorted(group, key=lambda claim: claim.follows is not None) for group in groups.values()]

    @property
    def unread_results(self) -> list[str]:
        """Unread files that may hold results."""
        inventory = self.project.inventory
        others = {*inventory.code, *inventory.documents, *inventory.transcripts, *inventory.trackers}
        return [unread.file for unread in self.project.unread if unread.file not in others]

    @property
    def unread_note(self) -> str:
        if not (files := self.unread_results):
            return ""
        more = f" and {len(files) - 1} more" if len(files) > 1 else ""
        return f" The source may be in a file that could not be read: {files[0]}{more}."


def chain(claims: Iterable[Binding]) -> list[Location]:
    """The first claim and its stored value, then each further line of the paper and of the results."""
    places: dict[tuple[str, int | None, int | None], Location] = {}
    for claim in claims:
        for place in filter(None, (claim.place, claim.stored_place)):
            places.setdefault((place.file, place.page, place.line), place)
    return list(places.values())


def further(group: list[Binding]) -> str:
    count = len(group) - 1
    return f" {count} more number{' shares' if count == 1 else 's share'} this cause." if count else ""
