"""What the rules ask about: each written value, the shipped files that hold it and the claims on those."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from claimtie.gates.code.shipped import Shipped
from claimtie.readers.code.files import base_name, same_file
from claimtie.readers.code.machine import Flow, Leaf, Write
from claimtie.readers.code.values import DRAWN, HOLE, Kind, Origin, Value
from claimtie.readers.code.vocabulary import COST, QUALITY, SETTING, terms, words
from claimtie.readers.project import Project
from claimtie.schema.claim import Claim
from claimtie.schema.evidence import Evidence
from claimtie.schema.finding import PAPER_ROLE, Location
from claimtie.schema.manuscript import Passage

CONFIG_WORDS = terms(
    "config cfg args params hparams hyperparameters hyperparams settings thresholds criteria"
)
REPORTED = "reported"
"""The measure of a result that the paper prints under a name of its own."""
MAX_SIBLINGS = 500
COINCIDENCES = 3  # this many weak matches with one output are no longer chance
UNLIKELY = 0.02  # nor is one weak match that has less chance than this


@dataclass(frozen=True, eq=False)
class Result:
    """One value that the code writes."""

    case: "Case"
    write: Write
    leaf: Leaf

    @property
    def value(self) -> Value:
        return self.leaf.value

    @property
    def name(self) -> str:
        return ".".join(self.leaf.labels).replace(HOLE, "*")

    @cached_property
    def words(self) -> frozenset[str]:
        return words(" ".join(self.leaf.labels))

    @cached_property
    def metric(self) -> frozenset[str]:
        """The words of its label that name a measure. None do if the label names a setting."""
        labels = [words(label) for label in self.leaf.labels]
        if self.is_setting:
            return frozenset()
        own = next((label & (QUALITY | COST) for label in reversed(labels) if label & (QUALITY | COST)), None)
        return own or frozenset()

    @cached_property
    def measure(self) -> frozenset[str]:
        """Its metric or else what its file or the paper calls it. Empty if the paper has no use for it."""
        if self.metric or self.is_setting:
            return self.metric
        if not self.case.claims:
            return frozenset({REPORTED} if self.value.has(Kind.MODEL) and self.case.stored(self) else ())
        claims = self.case.claims_on([self])
        said = " ".join([*map(base_name, self.write.paths), *(claim.context for claim in claims[:5])])
        return (words(said) & (QUALITY | COST) or frozenset({REPORTED})) if claims else frozenset()

    @cached_property
    def is_setting(self) -> bool:
        last = words(self.leaf.labels[-1]) if self.leaf.labels else frozenset()
        if last & QUALITY and self.value.has(Kind.SCORE, Kind.MODEL, *DRAWN):
            return False
        return bool(last & SETTING or self.words & CONFIG_WORDS)


class Case(Shipped):
    def __init__(self, project: Project, flow: Flow, claims: list[Claim]) -> None:
        super().__init__(project, flow)
        self.claims = claims
        self._indexes: dict[str, dict[frozenset[str], list[Evidence]]] = {}
        self._labelled: dict[tuple[frozenset[str], str], bool] = {}
        self._said: dict[re.Pattern[str], list[Passage]] = {}

    @cached_property
    def results(self) -> list[Result]:
        distinct = {
            (write.at, write.paths, leaf.labels, leaf.value.real, leaf.value.made, leaf.beside): Result(
                self, write, leaf
            )
            for write in self.flow.writes
            for leaf in write.leaves
        }
        return list(distinct.values())

    def marked(self, *kinds: Kind) -> list[Result]:
        """The measured results that bear a mark."""
        return [r for r in self.results if r.value.real and r.value.has(*kinds) and not r.is_setting]

    @cached_property
    def _by_metric(self) -> dict[str, list[Result]]:
        index = defaultdict(list)
        for result in self.results:
            sound = result.value.made is None and result.value.has(
                Kind.DATA, Kind.MODEL, Kind.COMPUTED, Kind.UNKNOWN
            )
            for word in result.metric if sound else ():
                index[word].append(result)
        return index

    @cached_property
    def _by_write(self) -> dict[Origin, list[Result]]:
        index = defaultdict(list)
        for result in self.results:
            index[result.write.at].append(result)
        return index

    def siblings(self, result: Result) -> list[Result]:
        """The results that are written together with this one."""
        return [
            o for o in self._by_write[result.write.at][:MAX_SIBLINGS] if o.write.paths == result.write.paths
        ]

    def measured(self, result: Result) -> list[Result]:
        """The results of the same metric that do come from data."""
        return self._by_metric.get(min(result.metric, default=""), [])

    @cached_property
    def sentences(self) -> list[Passage]:
        return self.project.manuscript.sentences if self.project.manuscript else []

    @cached_property
    def paper(self) -> str:
        tables = self.project.manuscript.tables if self.project.manuscript else []
        cells = (cell.text for table in tables for row in table.rows for cell in row)
        return "\n".join([*(sentence.text for sentence in self.sentences), *cells])

    def says(self, pattern: re.Pattern[str]) -> list[Passage]:
        if pattern not in self._said:
            self._said[pattern] = [sentence for sentence in self.sentences if pattern.search(sentence.text)]
        return list(self._said[pattern])

    def stored(self, result: Result) -> list[Evidence]:
        """The shipped values that this result can be."""
        return [
            item
            for file in self.files(result.write)
            for said, items in self._by_words(file).items()
            if self._wanted(result, file) <= said
            for item in items
        ]

    def _by_words(self, file: str) -> dict[frozenset[str], list[Evidence]]:
        if file not in self._indexes:
            index = self._indexes[file] = defaultdict(list)
            for item in self.evidence.get(file, ()):
                index[_said(item.locator, file)].append(item)
        return self._indexes[file]

    def _wanted(self, result: Result, file: str) -> frozenset[str]:
        """The words of a stored value that this result is. Tables and text lose or change their labels."""
        if not result.write.paths:
            return result.metric or result.words
        if (result.words, file) not in self._labelled:
            self._labelled[result.words, file] = any(result.words <= said for said in self._by_words(file))
        if (
            self._labelled[result.words, file]
            or file.endswith(".json")
            or not self.is_sole_writer(result.write, file)
        ):
            return result.words
        return frozenset()

    @cached_property
    def _claims_by_source(self) -> dict[str, list[tuple[Claim, frozenset[str]]]]:
        by_file = defaultdict(list)
        for claim in filter(is_telling, self.claims):
            for source in claim.sources:
                if source.value == claim.sources[0].value:
                    by_file[source.file].append((claim, _said(source.locator, source.file)))
        return by_file

    def claims_on(self, results: Iterable[Result], *, weak: bool = False) -> list[Claim]:
        found: dict[str, Claim] = {}
        for result in results:
            for file in self.files(result.write):
                wanted = self._wanted(result, file)
                found |= {c.id: c for c, said in self._claims_by_source.get(file, ()) if wanted <= said}
            found |= {c.id: c for c in [*self._untraced_copies(result), *self._through_prose(result.write)]}
        firm = [
            claim
            for claim in found.values()
            if (not claim.weak or (claim.chance or 0) < UNLIKELY) and len(claim.text.strip("0.")) > 1
        ]
        return list(found.values()) if weak or firm or len(found) >= COINCIDENCES else []

    @cached_property
    def _untraced(self) -> dict[str, list[Claim]]:
        by_text = defaultdict(list)
        for claim in self.claims:
            if not claim.sources and re.fullmatch(r"\d+\.\d+", claim.text) and digits(float(claim.text)) > 2:
                by_text[claim.text].append(claim)
        return by_text

    def _untraced_copies(self, result: Result) -> list[Claim]:
        """Claims that print this result's one stored value, though their words did not lead to it."""
        stored = self.stored(result) if self._untraced and result.metric else []
        values = (
            [item.value * scale for item in stored for scale in (1, 100)]
            if len(stored) <= COINCIDENCES
            else []
        )
        return [
            claim
            for value in values
            for places in range(1, 5)
            for claim in self._untraced.get(f"{value:.{places}f}", ())
        ]

    def _through_prose(self, write: Write) -> list[Claim]:
        """Claims that stand in a file which the code writes, and which counts as no evidence."""
        names = [
            path
            for path in write.paths
            if path.endswith((".md", ".tex", ".toml")) and HOLE not in base_name(path)
        ]
        files = (
            [
                file
                for file in [*self.project.inventory.documents, *self.project.inventory.configs]
                if any(same_file(n, file) for n in names)
            ]
            if names
            else []
        )
        return [
            claim
            for text, claims in self._untraced.items()
            for file in files
            if text in self.log(file)
            for claim in claims
        ]

    def untraced_claims_about(self, results: Iterable[Result]) -> list[Claim]:
        metrics = frozenset().union(*(result.metric for result in results))
        return [c for c in self.claims if c.status == "UNTRACEABLE" and words(c.context) & metrics]

    def locate(self, origin: Origin, role: str) -> Location:
        source = self.flow.sources.get(origin.file) or self.flow.settings[origin.file][0]
        return source.locate(origin.line, role)


def quoted(passage: Passage, role: str = PAPER_ROLE) -> Location:
    return Location(
        file=passage.file, line=passage.line, page=passage.page, role=role, quote=passage.text[:200]
    )


def digits(number: float) -> int:
    """How many significant digits a number has as typed."""
    return len(f"{abs(number):.10g}".split("e")[0].replace(".", "").strip("0"))


def _said(locator: str, file: str) -> frozenset[str]:
    """The words of a stored value. A key that only names its record, as in `model=bert`, is not one."""
    return words(f"{re.sub(r'[A-Za-z_ ]+=', ' ', locator)} {file}")


def is_telling(claim: Claim) -> bool:
    """A small whole number in prose agrees with some stored value by chance."""
    return "." in claim.text or len(claim.text) > 2 or "|" in claim.context or "%" in claim.context
