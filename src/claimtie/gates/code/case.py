"""What the rules ask about: each written value, the shipped files that hold it and the claims on those."""

import math
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from claimtie.readers.code.containers import fits
from claimtie.readers.code.files import base_name, is_specific, same_file, shared_folders
from claimtie.readers.code.machine import Flow, Leaf, Write
from claimtie.readers.code.values import HOLE, Kind, Origin, Value
from claimtie.readers.code.vocabulary import COST, QUALITY, SETTING, terms, words
from claimtie.readers.project import Project
from claimtie.schema.claim import Claim
from claimtie.schema.evidence import Evidence
from claimtie.schema.finding import Location
from claimtie.schema.manuscript import Passage

CONFIG_WORDS = terms(
    "config cfg args params hparams hyperparameters hyperparams settings thresholds criteria"
)
REPORTED = "reported"
"""The measure of a result that the paper prints under a name of its own."""
SHARED_KEYS = 0.6  # of a file's keys, for code that names the file at run time to count as its writer
DISTINCTIVE_MESSAGE = 10  # characters of a printed text by which its log is recognised
COINCIDENCES = 3  # this many weak matches with one output are no longer chance
UNLIKELY = 0.02  # nor is one weak match that has less chance than this
MAX_LOG_BYTES = 20 * 2**20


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
        claims = self.case.claims_on([self])
        said = " ".join([*map(base_name, self.write.paths), *(claim.context for claim in claims[:5])])
        return (words(said) & (QUALITY | COST) or frozenset({REPORTED})) if claims else frozenset()

    @cached_property
    def is_setting(self) -> bool:
        last = words(self.leaf.labels[-1]) if self.leaf.labels else frozenset()
        return bool(last & SETTING or self.words & CONFIG_WORDS)


class Case:
    def __init__(self, project: Project, flow: Flow, claims: list[Claim]) -> None:
        self.project, self.flow, self.claims = project, flow, claims
        self._files: dict[Write, list[str]] = {}
        self._indexes: dict[str, dict[frozenset[str], list[Evidence]]] = {}
        self._labelled: dict[tuple[frozenset[str], str], bool] = {}
        self._said: dict[re.Pattern[str], list[Passage]] = {}
        self._logs: dict[str, str] = {}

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
            for word in result.metric:
                index[word].append(result)
        return index

    def by_metric(self, result: Result) -> list[Result]:
        """The results that are labelled with the same measure."""
        return self._by_metric.get(min(result.metric, default=""), [])

    @cached_property
    def logged(self) -> list[Write]:
        """The statements whose message stands in a log, and is printed by no other statement."""
        printed = [write for write in self.flow.writes if not write.paths and write.content.strings]
        printers = defaultdict(set)
        for write in printed:
            printers[write.content.constants].add(write.at)
        return [
            write for write in printed if len(printers[write.content.constants]) == 1 and self.files(write)
        ]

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

    @cached_property
    def evidence(self) -> dict[str, list[Evidence]]:
        by_file = defaultdict(list)
        for item in self.project.evidence:
            by_file[item.file].append(item)
        return dict(by_file)

    @cached_property
    def _sorted_values(self) -> list[tuple[float, str]]:
        values = ((abs(v), e.file) for e in self.project.evidence for v in (e.value, *e.series[:200]))
        return sorted(pair for pair in values if math.isfinite(pair[0]))

    def files_holding(self, number: float, decimals: int) -> set[str]:
        """The files with a value that rounds to this number, or to it as a percentage."""
        found: set[str] = set()
        for scale in (1, 0.01):
            low, high = ((abs(number) + side * 0.5 * 10**-decimals) * scale for side in (-1, 1))
            start, end = bisect(self._sorted_values, (low, "")), bisect(self._sorted_values, (high, "~"))
            found.update(file for _, file in self._sorted_values[start : min(end, start + 1000)])
        return found

    @cached_property
    def shipped(self) -> list[str]:
        return [*self.project.inventory.results, *self.project.inventory.logs]

    @cached_property
    def _project_text(self) -> str:
        inventory = self.project.inventory
        code = ("\n".join(source.lines) for source in self.flow.sources.values())
        keys = dict.fromkeys(part for item in self.project.evidence for part in item.path)
        others = (
            self.log(file)[:200_000] for file in [*inventory.configs, *inventory.other_code, *inventory.logs]
        )
        return "\n".join([*code, *keys, *others, *self.shipped, *inventory.code])

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """Every word of the code, the configs, the logs and the results' keys and paths."""
        return words.__wrapped__(self._project_text)

    @cached_property
    def _squeezed_text(self) -> str:
        return squeezed(self._project_text)

    @cached_property
    def _stored_names(self) -> str:
        return squeezed(
            " ".join([*self.shipped, *{part for item in self.project.evidence for part in item.path}])
        )

    def stores(self, name: str) -> bool:
        """Whether a result's path or key has this name in it."""
        return squeezed(name) in self._stored_names

    def mentions(self, name: str) -> bool:
        return squeezed(name) in self._squeezed_text

    def log(self, file: str) -> str:
        if file not in self._logs:
            self._logs[file] = ""
            with self.project.folder.reading(file):
                if (self.project.folder.root / file).lstat().st_size <= MAX_LOG_BYTES:
                    self._logs[file] = self.project.folder.text(file)
        return self._logs[file]

    def logs_showing(self, write: Write) -> list[str]:
        """The logs, or the notebook, that hold what this statement prints."""
        if write.at.file.endswith(".ipynb"):
            return [write.at.file]
        pieces = (piece.strip() for text in write.content.strings for piece in re.split(f"[{HOLE}\n]", text))
        message = max(pieces, key=len, default="")
        if len(message) < DISTINCTIVE_MESSAGE:
            return []
        return [file for file in self.project.inventory.logs if message in self.log(file)]

    def files(self, write: Write) -> list[str]:
        """The shipped files that this statement can have written."""
        if write not in self._files:
            self._files[write] = self._named_files(write) if write.paths else self.logs_showing(write)
        return self._files[write]

    def outputs(self, script: str) -> set[str]:
        return {file for write in self.flow.writes if write.script == script for file in self.files(write)}

    def _named_files(self, write: Write) -> list[str]:
        named = [f for f in self.shipped if any(fits(base_name(path), base_name(f)) for path in write.paths)]
        placed = [file for file in named if any(same_file(path, file) for path in write.paths)]
        if any(is_specific(path) for path in write.paths):
            candidates = placed or named
            if len(candidates) < 2:
                return candidates
            near = _nearest(write.script, candidates)
            return [file for file in candidates if file in near or self.fit(write, file) >= SHARED_KEYS]
        return [file for file in placed if self.fit(write, file) >= SHARED_KEYS]

    @cached_property
    def _keys(self) -> dict[str, set[frozenset[str]]]:
        return {file: {words(e.path[-1]) for e in items if e.path} for file, items in self.evidence.items()}

    def fit(self, write: Write, file: str) -> float:
        """The share of a file's keys that the statement writes."""
        keys = self._keys.get(file, set())
        written = {words(label) for leaf in write.leaves for label in leaf.labels[-2:]}
        return len(keys & written) / len(keys) if keys else 0.0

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
                index[words(f"{item.locator} {file}")].append(item)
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
            or not self._sole_writer(result.write, file)
        ):
            return result.words
        return frozenset()

    def _sole_writer(self, write: Write, file: str) -> bool:
        return self._writers[file] == {write.script} and any(map(is_specific, write.paths))

    @cached_property
    def _writers(self) -> dict[str, set[str]]:
        scripts = defaultdict(set)
        for write in self.flow.writes:
            for file in self.files(write) if write.paths else ():
                scripts[file].add(write.script)
        return scripts

    @cached_property
    def _claims_by_source(self) -> dict[str, list[tuple[Claim, frozenset[str]]]]:
        by_file = defaultdict(list)
        for claim in self.claims:
            for source in claim.sources:
                if source.value == claim.sources[0].value:
                    by_file[source.file].append((claim, words(f"{source.locator} {source.file}")))
        return by_file

    def claims_on(self, results: Iterable[Result]) -> list[Claim]:
        found: dict[str, Claim] = {}
        for result in results:
            for file in self.files(result.write):
                wanted = self._wanted(result, file)
                found |= {c.id: c for c, said in self._claims_by_source.get(file, ()) if wanted <= said}
            found |= {claim.id: claim for claim in self._untraced_copies(result)}
        firm = [
            claim
            for claim in found.values()
            if (not claim.weak or (claim.chance or 0) < UNLIKELY) and len(claim.text.strip("0.")) > 1
        ]
        return list(found.values()) if firm or len(found) >= COINCIDENCES else []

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

    def untraced_claims_about(self, results: Iterable[Result]) -> list[Claim]:
        metrics = frozenset().union(*(result.metric for result in results))
        return [c for c in self.claims if c.status == "UNTRACEABLE" and words(c.context) & metrics]

    def locate(self, origin: Origin, role: str) -> Location:
        source = self.flow.sources.get(origin.file) or self.flow.settings[origin.file][0]
        return source.locate(origin.line, role)


def _nearest(script: str, files: list[str]) -> set[str]:
    shared = {file: shared_folders(file, script) for file in files}
    most = max(shared.values())
    return {file for file in files if shared[file] == most}


def quoted(passage: Passage, role: str = "the paper says") -> Location:
    return Location(
        file=passage.file, line=passage.line, page=passage.page, role=role, quote=passage.text[:200]
    )


def digits(number: float) -> int:
    """How many significant digits a number has as typed."""
    return len(f"{abs(number):.10g}".split("e")[0].replace(".", "").strip("0"))


def squeezed(text: str) -> str:
    """CIFAR-10, cifar_10 and Cifar10 are one name."""
    return re.sub(r"[\W_]+", "", text.lower())
