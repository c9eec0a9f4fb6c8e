"""A result of a run that the experiment tracker does not list as done."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass

from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.cues import cue
from claimtie.gates.provenance.traced import Traced, chain
from claimtie.gates.provenance.words import pieces
from claimtie.readers.manuscript import read_manuscript
from claimtie.readers.project import Project
from claimtie.schema.finding import Finding, Location

_STATUS = cue(r"status|state|状态")
_NAMES = cue(
    r"\b(?:id|run|name|exp\w*|system|variant|method|model|config\w*|outputs?|results?|files?)\b|实验|编号"
)
_BROKEN = cue(r"fail|crash|error|abort|kill|oom|cancel|diverg|❌|失败")
_PENDING = cue(
    r"to.?do|pending|running|progress|queue|planned|block|not |skip|partial|incomplete|⏳|进行中|待|未"
)


@dataclass(frozen=True)
class _Row:
    names: frozenset[str]
    status: str
    place: Location

    @property
    def done(self) -> bool:
        return not (_BROKEN.search(self.status) or _PENDING.search(self.status))


def _compact(text: str) -> str:
    return "".join(pieces(re.sub(r"\.\w{3,5}$", "", text.strip().rpartition("=")[2])))


def _tables(project: Project, file: str) -> list[list[tuple[int, list[str]]]]:
    if file.lower().endswith(".md"):
        tables = read_manuscript(project.folder, file).tables
        return [[(row[0].line, [cell.text for cell in row]) for row in table.rows] for table in tables]
    lines = project.folder.text(file).splitlines()
    delimiter = max(",;\t", key="".join(lines[:3]).count)
    return [
        [(line, next(csv.reader([text[:10_000]], delimiter=delimiter))) for line, text in enumerate(lines, 1)]
    ]


def _rows(project: Project) -> Iterator[_Row]:
    for file in project.inventory.trackers:
        with project.folder.reading(file):
            for table in _tables(project, file):
                header = next((cells for _, cells in table[:3] if any(map(_STATUS.search, cells))), [])
                for line, cells in table if header else ():
                    named = list(zip(header, cells, strict=False))
                    status = " ".join(cell for title, cell in named if _STATUS.search(title))
                    names = {
                        _compact(cell) for title, cell in named if _NAMES.search(title.replace("_", " "))
                    }
                    place = Location(
                        file=file, line=line, role="the tracker says", quote=" | ".join(cells)[:240]
                    )
                    yield _Row(frozenset(name for name in names if len(name) > 1), status.strip(), place)


def _names(claim: Binding) -> set[str]:
    """What a tracker may call the run: a label, a step of the source's address, or an id in the sentence."""
    names = [*claim.row, *claim.column]
    if claim.value and not claim.weak:
        names += [*claim.value.address, claim.value.evidence.file]
    ids = re.findall(r"\b[A-Za-z]+[-_]?\d+\b", claim.passage.text if not claim.table else "")
    return set(map(_compact, (*names, *ids)))


def unfinished_run(traced: Traced) -> Iterator[Finding]:
    rows = list(_rows(traced.project))
    finished = frozenset().union(*(row.names for row in rows if row.done))
    open_rows = [row for row in rows if not row.done]
    names = {claim: _names(claim) for claim in traced.claims} if open_rows else {}
    for row in open_rows:
        own = row.names - finished
        if claims := [claim for claim, called in names.items() if called & own]:
            # A tracker that still says TODO beside stored results is more often stale than telling.
            sure = _BROKEN.search(row.status) or (
                all(claim.value is None for claim in claims) and not traced.unread_results
            )
            yield Finding(
                rule="unfinished-run",
                check="C",
                severity="fail" if sure else "warn",
                message=f"The paper reports {claims[0].number.text} from a run "
                f"that the tracker lists as {row.status}.",
                locations=[claims[0].place, row.place, *chain(claims)[1:]],
                claims=[claim.id for claim in claims],
                remedy="Finish the run and update the tracker, or leave its numbers out.",
                next_step="rerun" if _BROKEN.search(row.status) else "ask",
            )
