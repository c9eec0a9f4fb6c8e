"""Reads a research request: a TOML file, a text file, the name of a shipped one, or the question itself."""

from collections.abc import Sequence
from pathlib import Path

from claimtie.readers.folder import Folder
from claimtie.schema.errors import ClaimtieError, UnreadableError
from claimtie.schema.research import ResearchRequest
from claimtie.store.hashes import short_hash
from claimtie.store.versioned import load, validating

READY = Path(__file__).parents[1] / "trusted_toolkit"
MAX_PATH = 255  # a longer text can only be a question


def read_request(
    named: str, data: Sequence[str] = (), tools: Sequence[str] = ()
) -> tuple[str, ResearchRequest]:
    """A short name for it, and the request with absolute paths. `data` holds PATH or NAME=PATH."""
    ready = {path.stem: path for path in READY.glob("*/requests/*.toml")}
    path = Path(named) if len(named.encode()) <= MAX_PATH and Path(named).is_file() else ready.get(named)
    if path is None and len(named.split()) < 2:
        raise ClaimtieError(f"{named!r} is not a file, a question or a ready request ({', '.join(ready)})")
    if path and path.suffix in (".toml", ".json"):
        request = load(path, ResearchRequest)
    else:
        try:
            question = Folder(path.parent).text(path.name) if path else named
        except UnreadableError as error:
            raise ClaimtieError(f"cannot read {path}: {error}") from error
        with validating():
            request = ResearchRequest(question=question)
    folder = path.parent if path else Path()
    paths = {name: folder / Path(file).expanduser() for name, file in request.inputs.items()}
    request.inputs = {name: _existing(file) for name, file in (paths | _named(data)).items()}
    for paper in request.papers.values():
        paper.file = paper.file and _existing(folder / Path(paper.file).expanduser())
    request.tools = list(tools) or request.tools
    return path.stem if path else short_hash(named, 8), request


def _named(data: Sequence[str]) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for given in data:
        name, equals, file = given.partition("=")
        if not equals or Path(given).exists():
            name, file = Path(given).resolve().name, given
        if name in paths:
            raise ClaimtieError(f"two inputs are called {name}: tell them apart with --data NAME=PATH")
        paths[name] = Path(file).expanduser()
    return paths


def _existing(path: Path) -> str:
    if not path.exists():
        raise ClaimtieError(f"the input {path} does not exist")
    return str(path.resolve())
