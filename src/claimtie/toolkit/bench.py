"""A domain's fixed benchmarks, on the user's data: finds the files, and runs a configuration on them."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from pydantic import JsonValue

from claimtie.readers.signature import read_signature
from claimtie.sandbox import Limits
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.ledger import LedgerEntry
from claimtie.schema.reproduce import Benchmark, Binding, Configuration, Domain
from claimtie.schema.tool import Signature
from claimtie.store.hashes import hash_file
from claimtie.store.versioned import load
from claimtie.toolkit import shipped
from claimtie.toolkit.calls import call
from claimtie.toolkit.workspace import Workspace

PROBED_WINDOWS = 1000  # enough to beat a constant, and few enough to fit four times in seconds
SEARCH_DEPTH = 4


class MissingDataError(ClaimtieError):
    """The data folder does not hold one benchmark's files, or holds two versions of them."""


@dataclass
class Bench:
    """`out` takes the ledger. `python` is the interpreter for the components, by default our own."""

    workspace: Workspace
    domain_name: str
    data: Path
    out: Path
    limits: Limits
    python: Path | None = None

    @cached_property
    def domain(self) -> Domain:
        known = {path.parent.name: path for path in shipped.ROOT.glob("*/benchmarks.toml")}
        if self.domain_name not in known:
            raise ClaimtieError(f"there is no domain {self.domain_name!r}: choose from {', '.join(known)}")
        domain = load(known[self.domain_name], Domain)
        if not self.python and not all(map(find_spec, domain.needs)):
            raise ClaimtieError(
                f"this needs the {domain.extra} extra: pip install 'claimtie[{domain.extra}]'"
            )
        return domain

    @property
    def contracts(self) -> str:
        return (shipped.ROOT / self.domain_name / "slots.py").read_text(encoding="utf-8")

    def components(self) -> dict[str, Signature]:
        signatures = {tool.name: read_signature(tool) for tool in self.workspace.tools()}
        return {name: signature for name, signature in signatures.items() if signature.slot}

    def benchmark(self, name: str | None) -> Benchmark:
        if name not in self.domain.benchmarks:
            raise ClaimtieError(
                f"there is no benchmark {name}: choose from {', '.join(self.domain.benchmarks)}"
            )
        return self.domain.benchmarks[name]

    def on_disk(self) -> list[str]:
        present = []
        for name in self.domain.benchmarks:
            try:
                self.files(name)
            except MissingDataError:
                continue
            present.append(name)
        return present

    def stamp(self) -> list[tuple[str, int, int]]:
        """Changes when any benchmark's files do."""
        files = sorted({file for name in self.on_disk() for file in self.files(name)})
        return [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]

    def files(self, name: str | None) -> list[Path]:
        benchmark = self.benchmark(name)
        found = next(filter(None, map(self._matching, benchmark.any_files)), [])
        if benchmark.any_files and not found:
            raise MissingDataError(f"{name} needs {' or '.join(benchmark.any_files)} in the data folder")
        for pattern in benchmark.files:
            matches = self._matching(pattern)
            if not matches:
                raise MissingDataError(f"{name} needs {pattern}, which is not in the data folder")
            if len(matches) > 1 and len(set(map(hash_file, matches))) > 1:
                listed = ", ".join(path.relative_to(self.data).as_posix() for path in matches)
                raise MissingDataError(f"the data folder has differing copies ({listed}): name a subfolder")
            found.append(matches[0])
        return found

    def probe(self, configuration: Configuration) -> LedgerEntry:
        return self._call("probe_pipeline", configuration, {"sample": PROBED_WINDOWS})

    def score(self, configuration: Configuration, seed: int) -> LedgerEntry:
        evaluator = _argument(self.benchmark(configuration.benchmark).evaluator)
        return self._call("score_pipeline", configuration, {"evaluator": evaluator, "seed": seed})

    @cached_property
    def _listing(self) -> list[Path]:
        levels = ("/".join("*" * depth) for depth in range(1, SEARCH_DEPTH + 1))
        return [path for level in levels for path in sorted(self.data.glob(level)) if path.name[0] != "."]

    def _matching(self, pattern: str) -> list[Path]:
        return [
            path
            for path in self._listing
            if fnmatchcase(path.name.lower(), pattern.lower()) and path.is_file()
        ]

    def _call(self, tool: str, configuration: Configuration, more: dict[str, JsonValue]) -> LedgerEntry:
        files = self.files(configuration.benchmark)
        bindings = {"datasource": self.benchmark(configuration.benchmark).datasource} | configuration.bindings
        arguments: dict[str, JsonValue] = {slot: _argument(binding) for slot, binding in bindings.items()}
        arguments["files"] = [str(file) for file in files]
        return call(
            self.workspace,
            tool,
            arguments | more,
            root=self.out,
            readable=files,
            python=self.python,
            limits=self.limits,
        )


def _argument(binding: Binding) -> JsonValue:
    return {"$component": binding.component, "arguments": binding.settings}
