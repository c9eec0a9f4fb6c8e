"""The results and logs that a project ships, and which statement can have written each."""

import math
import re
from bisect import bisect
from collections import defaultdict
from functools import cached_property

from claimtie.readers.code.containers import fits
from claimtie.readers.code.files import base_name, is_specific, same_file, shared_folders
from claimtie.readers.code.machine import Flow, Write
from claimtie.readers.code.values import HOLE
from claimtie.readers.code.vocabulary import QUALITY, terms, words
from claimtie.readers.project import Project
from claimtie.schema.evidence import Evidence

CONFIG_WORDS = terms(
    "config cfg args params hparams hyperparameters hyperparams settings thresholds criteria"
)
MAX_REDIRECTED = 50
IMPORTED = re.compile(r"^\s*(?:from|import) ([\w.]+)")
SHARED_KEYS = 0.6  # of a file's keys, for code that names the file at run time to count as its writer
DISTINCTIVE_MESSAGE = 10  # characters of a printed text by which its log is recognised
MAX_LOG_BYTES = 20 * 2**20


class Shipped:
    def __init__(self, project: Project, flow: Flow) -> None:
        self.project, self.flow = project, flow
        self._files: dict[Write, list[str]] = {}
        self._logs: dict[str, str] = {}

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
        if len(message) < DISTINCTIVE_MESSAGE or message not in self._log_lines:
            return []
        return [file for file in self.project.inventory.logs if message in self.log(file)]

    @cached_property
    def _log_lines(self) -> str:
        return "\n".join(
            {line for file in self.project.inventory.logs for line in self.log(file).split("\n")}
        )

    def files(self, write: Write) -> list[str]:
        """The shipped files that this statement can have written."""
        if write not in self._files:
            self._files[write] = (
                self._named_files(write)
                if write.paths
                else self.logs_showing(write) or self._redirected(write)
            )
        return self._files[write]

    def _redirected(self, write: Write) -> list[str]:
        """Files that no code names, and that have just the keys of what is printed."""
        if not any(words(label) & QUALITY for leaf in write.leaves for label in leaf.labels):
            return []
        return [file for file in self._unnamed if self.fit(write, file) >= SHARED_KEYS]

    @cached_property
    def _unnamed(self) -> list[str]:
        return [file for file in self.shipped if not self._writers[file]][:MAX_REDIRECTED]

    @property
    def is_all_read(self) -> bool:
        """Whether every Python file was followed, so that no unseen code can be a value's true source."""
        return len(self.flow.sources) == len(self.project.inventory.code) and not self.flow.unfinished

    @cached_property
    def _imported(self) -> set[str]:
        lines = (line for source in self.flow.sources.values() for line in source.lines if "import " in line)
        return {name for line in lines for found in IMPORTED.findall(line) for name in found.split(".")}

    def is_library(self, file: str) -> bool:
        """Whether other code imports it, so that its own main block may only be a demo."""
        return base_name(file).removesuffix(".py") in self._imported

    def outputs(self, script: str) -> set[str]:
        return {file for write in self._writes_by_script[script] for file in self.files(write)}

    @cached_property
    def _writes_by_script(self) -> dict[str, list[Write]]:
        writes = defaultdict(list)
        for write in self.flow.writes:
            writes[write.script].append(write)
        return writes

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        files = defaultdict(list)
        for file in self.shipped:
            files[base_name(file)].append(file)
        return files

    def _called(self, pattern: str) -> list[str]:
        if HOLE in pattern and pattern not in self._by_name:
            self._by_name[pattern] = [file for file in self.shipped if fits(pattern, base_name(file))]
        return self._by_name.get(pattern, [])

    def _named_files(self, write: Write) -> list[str]:
        named = list(dict.fromkeys(file for path in write.paths for file in self._called(base_name(path))))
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

    def is_sole_writer(self, write: Write, file: str) -> bool:
        return self._writers[file] == {write.script} and any(map(is_specific, write.paths))

    @cached_property
    def _writers(self) -> dict[str, set[str]]:
        scripts = defaultdict(set)
        for write in self.flow.writes:
            for file in self.files(write) if write.paths else ():
                scripts[file].add(write.script)
        return scripts


def _nearest(script: str, files: list[str]) -> set[str]:
    shared = {file: shared_folders(file, script) for file in files}
    most = max(shared.values())
    return {file for file in files if shared[file] == most}


def squeezed(text: str) -> str:
    """CIFAR-10, cifar_10 and Cifar10 are one name."""
    return re.sub(r"[\W_]+", "", text.lower())
