"""The copy of a project that a reviewer may see: text only, with secrets masked."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Literal

from claimtie.agents.reviewer.ranking import ranked
from claimtie.readers.evidence import read_evidence
from claimtie.readers.folder import Folder, parsing
from claimtie.readers.manuscript import read_manuscript
from claimtie.schema.errors import ClaimtieError, UnreadableError
from claimtie.schema.finding import Location
from claimtie.schema.inventory import Inventory, Unread
from claimtie.store.hashes import hash_bytes, hash_json
from claimtie.store.secrets import mask

Kind = Literal["paper", "code", "result", "log", "config", "note"]
EVIDENCE_KINDS: frozenset[Kind] = frozenset({"code", "result", "log", "config"})

MAX_FILE_BYTES = 16 * 2**20  # a reviewer reads a thousandth of this, and searches the rest
MAX_TOTAL_BYTES = 64 * 2**20
MAX_OUTPUT_LINES = 30  # of one notebook cell
AGENT_SETTINGS = re.compile(
    r"(agents|claude|gemini|qwen|skill|copilot-instructions)(\.\w+)?\.md", re.IGNORECASE
)
PAGED = {".pdf", ".docx"}
BINARY = {".npy", ".npz", ".pkl", ".pickle", ".xlsx", ".xls", ".ods", ".parquet", ".wandb", ".db", ".sqlite"}


@dataclass
class StagedFile:
    path: str
    kind: Kind
    lines: list[str]
    places: list[Location] | None = None
    """For a file that was turned into text, where each line came from."""

    def location(self, line: int) -> Location:
        return Location(file=self.path, line=line) if self.places is None else self.places[line - 1]


class Staged:
    """Links, earlier reviews, transcripts and agents' settings are never in it."""

    def __init__(self, root: Path, inventory: Inventory) -> None:
        self.folder = Folder(root)
        self.files: dict[str, StagedFile] = {}
        self.unread: list[Unread] = []
        self.evidence_unread = bool(inventory.unread)
        self.unlisted = [*inventory.skipped, *(unread.file for unread in inventory.unread)]
        """Files and folders that the executor did not look into."""
        self.all_paths = [*inventory.readable(), *inventory.assets, *inventory.reviews, *self.unlisted]
        hashes, room = {}, MAX_TOTAL_BYTES
        for path, kind in self._kinds(inventory).items():
            try:
                self.folder.locate(path, MAX_TOTAL_BYTES if kind == "paper" else MAX_FILE_BYTES)
                if room < 0:
                    raise UnreadableError(f"the reviewer's copy is limited to {MAX_TOTAL_BYTES // 2**20} MiB")
                content = self.folder.content(path)
                room -= len(content)
                hashes[path] = hash_bytes(content.replace(b"\r\n", b"\n"))
                self.files[path] = self._stage(path, kind)
            except UnreadableError as error:
                self.unread.append(Unread(file=path, reason=str(error)))
                self.evidence_unread |= kind in EVIDENCE_KINDS
        self.manuscript = inventory.manuscript
        self.inputs = hash_json([inventory.manuscript, hashes])

    def of_kind(self, kind: str) -> list[StagedFile]:
        return [file for file in self.files.values() if file.kind == kind]

    def get(self, path: str) -> StagedFile | None:
        return self.files.get(path.strip().replace("\\", "/").removeprefix("./"))

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """For a client that reads files itself. Hidden folders stay out: clients take settings from them."""
        with TemporaryDirectory(prefix="claimtie-staged-") as folder:
            try:
                for file in self.files.values():
                    if not any(part.startswith(".") and part != ".hydra" for part in file.path.split("/")):
                        target = Path(folder, file.path)
                        target.parent.mkdir(parents=True, exist_ok=True)
                        target.write_text("\n".join(file.lines) + "\n", encoding="utf-8", errors="replace")
            except OSError as error:
                raise ClaimtieError(
                    f"cannot write the reviewer's copy in {folder}: {error.strerror}"
                ) from error
            yield Path(folder)

    def _kinds(self, inventory: Inventory) -> dict[str, Kind]:
        paper = [inventory.manuscript] if inventory.manuscript else []
        if paper and paper[0].lower().endswith(".tex"):
            with self.folder.reading(paper[0]):
                paper += read_manuscript(self.folder, paper[0]).files
        notes = [path for path in inventory.documents if PurePosixPath(path).suffix.lower() not in PAGED]
        groups: dict[Kind, list[str]] = {
            "code": [*inventory.code, *inventory.other_code],
            "result": inventory.results,
            "log": [*inventory.trackers, *inventory.logs],
            "config": inventory.configs,
            "note": [path for path in notes if not AGENT_SETTINGS.fullmatch(PurePosixPath(path).name)],
        }
        kinds: dict[str, Kind] = dict.fromkeys(paper, "paper")
        for kind, paths in groups.items():
            kinds |= {path: kind for path in ranked(paths) if path not in kinds}
        return kinds

    def _stage(self, path: str, kind: Kind) -> StagedFile:
        suffix = PurePosixPath(path).suffix.lower()
        if suffix in PAGED:
            placed = list(self._paged(path))
        elif suffix == ".ipynb":
            with parsing("notebook"):
                placed = list(self._notebook(path))
        elif suffix in BINARY or ".tfevents." in path:
            values = read_evidence(self.folder, path)
            placed = [(f"{value.locator} = {value.value!r}", Location(file=path)) for value in values]
        else:
            text = mask(self.folder.text(path)).replace("\r\n", "\n")
            return StagedFile(path, kind, text.removesuffix("\n").split("\n" if "\n" in text else "\r"))
        text = "\n".join(line.replace("\n", " ") for line, _ in placed).encode(errors="replace").decode()
        lines = mask(text).split("\n") if placed else []
        return StagedFile(path, kind, lines, [place for _, place in placed])

    def _paged(self, path: str) -> Iterator[tuple[str, Location]]:
        manuscript = read_manuscript(self.folder, path)
        rows = [[sentence] for sentence in manuscript.sentences]
        rows += [row for table in manuscript.tables for row in table.rows if row]
        for row in sorted(rows, key=lambda row: (row[0].page or 0, row[0].line)):
            yield (
                " | ".join(cell.text for cell in row),
                Location(file=path, line=row[0].line, page=row[0].page),
            )

    def _notebook(self, path: str) -> Iterator[tuple[str, Location]]:
        for number, cell in enumerate(json.loads(self.folder.text(path))["cells"], 1):
            lines = [f"# cell {number}, {cell['cell_type']}", *"".join(cell["source"]).splitlines()]
            for output in cell.get("outputs", []):
                printed = "".join(output.get("text") or output.get("data", {}).get("text/plain", ""))
                lines += [f"# output: {line}" for line in printed.splitlines()[-MAX_OUTPUT_LINES:]]
            yield from ((line, Location(file=path, cell=number)) for line in lines)


@dataclass
class Reading:
    """Which lines one reviewer has been shown."""

    seen: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))

    def saw(self, path: str, lines: Iterable[int]) -> None:
        self.seen[path].update(lines)

    def share(self, file: StagedFile) -> float:
        filled = {number for number, line in enumerate(file.lines, 1) if line.strip()}
        return len(filled & self.seen[file.path]) / len(filled) if filled else 1.0

    def unread(self, staged: Staged) -> list[Unread]:
        shares = {path: self.share(file) for path, file in staged.files.items()}
        partial = [
            Unread(
                file=path,
                reason=f"the reviewer saw {f'{int(share * 100)}% of its lines' if share else 'none of it'}",
            )
            for path, share in shares.items()
            if share < 1
        ]
        return [*staged.unread, *partial]
