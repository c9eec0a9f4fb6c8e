"""The sentences that a refiner may reword, and what it may know about each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from claimtie.gates.edits.corrections import TURNS_ROUND
from claimtie.gates.edits.doubts import Doubts
from claimtie.gates.edits.draft import Draft
from claimtie.gates.provenance.binding import Binding
from claimtie.schema.finding import Finding, Location
from claimtie.schema.heal import Edit, Refusal
from claimtie.schema.manuscript import Passage, Table
from claimtie.store.hashes import short_hash
from claimtie.store.secrets import mask

LONGEST_SENTENCE = 1200  # characters of source; a longer one holds a formula, a list or a footnote
SENTENCES_A_LABEL = 2  # a proxy is labelled where the result first appears, not at each mention
PLACES_SHOWN = 20
COMPARES = re.compile(
    r"(?i)\b(?:outperform|surpass|beat|exceed|improv|trail|match|domina|lead|superior|inferior|compara|than\b|"
    r"best|better|wors[et]|(?:high|low|larg|small|fast|slow|strong|weak)e(?:r|st)|state.of.the.art)|优于|最|高于|低于"
)
DECLARES_PROXY = re.compile(
    r"(?i)prox(?:y|ies)|pseudo|synthetic|simulat|stand-in|model-(?:generated|made)|代理|模拟"
)


@dataclass(eq=False)
class Flagged:
    passage: Passage
    source: str
    """As it stands in the file, with its markup."""
    notes: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    true_numbers: set[str] = field(default_factory=set)
    """The verified numbers of those tables, which the new sentence may quote."""
    counts: list[str] = field(default_factory=list)
    """What a gate says that ran. Only such a sentence may change a count."""
    turned: dict[str, str] = field(default_factory=dict)
    """Changes that now go the other way: each old number, and the right one."""
    removable: list[str] = field(default_factory=list)
    """Its untraceable numbers, which may become "not measured"."""

    @property
    def id(self) -> str:
        return short_hash([self.passage.file, " ".join(self.source.split())], 6)

    @property
    def place(self) -> Location:
        passage = self.passage
        return Location(file=passage.file, line=passage.line, page=passage.page, quote=mask(passage.text))


def flagged_sentences(
    draft: Draft,
    doubts: Doubts,
    corrected: dict[int, Edit],
    refused: dict[int, Refusal],
    findings: list[Finding],
) -> list[Flagged]:
    """`draft` is corrected and marked. Edits are keyed by position, and `findings` are those of V1."""
    sentences = {}
    for passage in draft.passages:
        source = draft.source(passage.span) if passage.span else passage.text
        whole = passage.span or not draft.is_editable
        plain = passage.kind in {"prose", "caption"} and len(source) <= LONGEST_SENTENCE
        if whole and plain and mask(source) == source:
            sentences[passage] = Flagged(passage, source)
    for place, refusal in refused.items():
        claim = draft.claims.get(place)
        if refusal.cause == TURNS_ROUND and claim and (flagged := sentences.get(claim.passage)):
            old, new = refusal.edit.before, refusal.edit.after
            flagged.notes.append(
                f"For {old}, {TURNS_ROUND}. Drop it, or put the true {new} in its place, unmarked."
            )
            flagged.turned[old] = new
    for finding in findings:
        if finding.counts and finding.verified and finding.check in "AEF":
            _note_finding(finding, sentences)
    _note_corrections(draft, doubts, corrected, sentences)
    for place, claim in draft.claims.items():
        if claim.passage in sentences and claim.status != "MATCH" and place not in doubts.doubted:
            sentences[claim.passage].removable.append(claim.number.text)
    return [flagged for flagged in sentences.values() if flagged.notes]


def to_read_again(sentences: list[Flagged]) -> str:
    places = list(dict.fromkeys(str(sentence.place) for sentence in sentences))
    more = f" and {len(places) - PLACES_SHOWN} more" if places[PLACES_SHOWN:] else ""
    return f"the wording may be untrue, so read it again at {', '.join(places[:PLACES_SHOWN])}{more}"


def _note_corrections(
    draft: Draft, doubts: Doubts, corrected: dict[int, Edit], sentences: dict[Passage, Flagged]
) -> None:
    for place, edit in corrected.items():
        if (claim := draft.claims.get(place)) is None:
            continue
        change = f"was corrected from {edit.before} to {edit.after}"
        if own := sentences.get(claim.passage):
            own.notes.append(f"A number in it {change}.")
        if claim.table is None:
            continue
        true = {
            other.number.text
            for at, other in draft.claims.items()
            if other.table is claim.table and other.status == "MATCH" and at not in doubts.doubted
        }
        for flagged in sentences.values():
            if _speaks_of(flagged.passage, claim, claim.table):
                flagged.notes.append(
                    f"The table's cell for {', '.join([*claim.row, *claim.column])} {change}."
                )
                flagged.true_numbers |= true
                flagged.tables += [] if claim.table in flagged.tables else [claim.table]


def _speaks_of(sentence: Passage, cell: Binding, table: Table) -> bool:
    """Whether it draws a comparison that the corrected cell may overturn."""
    if not COMPARES.search(sentence.text):
        return False
    if table.label in sentence.refs:
        return True
    nearby = sentence.section == table.section or re.search(
        r"(?i)abstract|conclu", " ".join(sentence.section)
    )
    names = [re.sub(r"\s*\(.*", "", label) for label in (*cell.row[-1:], *cell.column[-1:])] + ["our method"]
    named = (re.search(rf"(?i)(?<![a-z]){re.escape(name)}(?![a-z])", sentence.text) for name in names if name)
    return bool(nearby) and any(named)


def _note_finding(finding: Finding, sentences: dict[Passage, Flagged]) -> None:
    touched = list(
        dict.fromkeys(one for place in finding.locations for one in _sentences_at(place, sentences))
    )
    if finding.check == "E":
        for flagged in touched:
            flagged.notes.append(f"Its scope is wider than what ran: {finding.message}")
            flagged.counts += [finding.message] if finding.origin != "reviewer" else []
    elif not any(DECLARES_PROXY.search(flagged.passage.text) for flagged in touched):
        for flagged in touched[:SENTENCES_A_LABEL]:
            flagged.notes.append(f"It may present a proxy as the real thing: {finding.message}")


def _sentences_at(place: Location, sentences: dict[Passage, Flagged]) -> Iterator[Flagged]:
    """Of the sentences on its line, those that the quote is from."""
    quoted = _words(place.quote)
    for passage, flagged in sentences.items():
        last_line = passage.line + flagged.source.count("\n")
        on_line = place.page is not None or passage.line <= (place.line or 0) <= last_line
        if (passage.file, passage.page) == (place.file, place.page) and on_line:
            own = _words(passage.text)
            if len(own & quoted) >= 0.7 * min(len(own), len(quoted)):
                yield flagged


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]+", re.sub(r"\\[A-Za-z]+", " ", text).lower()))
