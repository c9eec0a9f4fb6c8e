"""Which list of the inventory a file belongs in, by its name, its place and its first bytes."""

import re
from pathlib import PurePosixPath

from claimtie.readers.folder import Folder
from claimtie.schema.errors import UnreadableError

HEAD_BYTES = 64 * 1024  # an agent's first tool call comes within its first few turns


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


CODE = _set("py ipynb")
OTHER_CODE = _set(
    "r jl m c cc cpp cu h hpp f f90 java scala rs go js ts lua sh bash bat ps1 slurm sbatch pbs sql do sas "
    "stan pyx lean smk nf"
)
PROSE = _set("tex md markdown qmd rmd docx pdf rst")
STORED = _set("json jsonl ndjson csv tsv npy npz pkl pickle xlsx xls ods parquet wandb db sqlite")
SETTINGS = _set("yaml yml toml ini cfg conf")
LOGS = _set("log out err stdout stderr txt dat")
ASSETS = _set(
    "png jpg jpeg gif svg eps ps bmp tif tiff webp ico ttf otf woff woff2 mp4 avi mov wav mp3 flac pt pth "
    "ckpt safetensors onnx bin joblib pyc so o dll sty cls bst bib bbl blg aux toc lof lot fls "
    "fdb_latexmk nav snm lock css html rc mplstyle cff pptx drawio j2 jinja typed pyi in sarif bak orig"
)
ASSET_NAMES = _set("license licence copying notice authors makefile dockerfile codeowners requirements")
TEX_BYPRODUCTS = _set("log out")

RESULT_WORDS = _set("result results metric metrics score scores summary output outputs stats")
CONFIG_WORDS = _set("config configs configuration cfg conf args hparams hyperparams hyperparameters settings")
FIGURE_WORDS = _set("fig figs figure figures plot plots img images")
NOTE_WORDS = _set("note notes readme idea ideas plan plans proposal prompt prompts todo toc task outline")
FILLER_WORDS = _set("seed my self final paper research experiment agent auto initial")
REVIEW_WORDS = _set("review reviews")
AGENT_WORDS = _set("aider claude codex gemini cursor copilot openhands")
RECORD_WORDS = _set("log output history chat session")
OWN_RECORD = re.compile(rb'"claimtie_cassette"|"auditor":\s*"claimtie')
TOOL_CALL = re.compile(rb'"type":\s*"(?:tool_use|function_call|command_execution)"|"tool_calls":\s*\[')


def words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]+", text.lower()))


def head(folder: Folder, file: str, size: int = HEAD_BYTES) -> bytes:
    """Empty for a file that cannot be opened: its reader reports why."""
    try:
        with folder.locate(file, limit=2**62).open("rb") as stream:
            return stream.read(size)
    except (OSError, UnreadableError):
        return b""


def kind_of(folder: Folder, file: str) -> str | None:
    """The name of an Inventory list, or None for an unknown format."""
    path = PurePosixPath(file)
    suffix = path.suffix.lower().lstrip(".")
    if suffix in CODE:
        return "code"
    if suffix in OTHER_CODE:
        return "other_code"
    if tracked := _tracking_store_kind(path):
        return tracked
    if suffix in ASSETS or _is_asset(folder, path, suffix):
        return "assets"
    if suffix in PROSE:
        return _prose_kind(path, suffix)
    if suffix in STORED | SETTINGS | LOGS or "log" in words(path.name):
        return _agent_record_kind(folder, path, suffix) or _data_kind(path, suffix)
    return "documents" if words(path.name) == {"readme"} else None


def _tracking_store_kind(path: PurePosixPath) -> str | None:
    if ".tfevents." in path.name:
        return "results"
    if "mlruns" in path.parts and "artifacts" not in path.parts:
        return "results" if "metrics" in path.parts else "configs" if "params" in path.parts else "assets"
    return None


def _is_asset(folder: Folder, path: PurePosixPath, suffix: str) -> bool:
    if suffix in {"", "txt", "md"} and re.split(r"[-_.]", path.name.lower())[0] in ASSET_NAMES:
        return True
    if suffix == "pdf":
        return bool(words(str(path.with_suffix(""))) & FIGURE_WORDS)
    if suffix in TEX_BYPRODUCTS:
        return (folder.root / path.with_suffix(".tex")).exists()
    return path.name.lower().endswith(".synctex.gz") or path.name.lower() in {"thumbs.db", "desktop.ini"}


def _prose_kind(path: PurePosixPath, suffix: str) -> str:
    name = words(path.stem)
    if suffix == "md" and ("tracker" in name or {"experiment", "log"} <= name):
        return "trackers"
    if name & REVIEW_WORDS and name <= REVIEW_WORDS | FILLER_WORDS:
        return "reviews"
    return "transcripts" if suffix == "md" and _named_as_transcript(name) else "documents"


def _named_as_transcript(name: set[str]) -> bool:
    return bool(name & {"transcript", "aider"} or (name & AGENT_WORDS and name - AGENT_WORDS <= RECORD_WORDS))


def _agent_record_kind(folder: Folder, path: PurePosixPath, suffix: str) -> str | None:
    """An agent's plans, reviews, bills and turns come in the formats of results, but measure nothing."""
    name = words(path.stem)
    at_top = len(path.parts) == 1
    if suffix in {"json", "txt"}:
        if (
            name & REVIEW_WORDS
            and (at_top or name <= REVIEW_WORDS | FILLER_WORDS)
            and not name & RESULT_WORDS
        ):
            return "reviews"
        if name & NOTE_WORDS and name <= NOTE_WORDS | FILLER_WORDS:
            return "documents"
        if at_top and "token" in name and name & {"usage", "tracker"}:
            return "assets"
    if suffix in {"log", "txt"} and at_top and _named_as_transcript(name):
        return "transcripts"
    start = head(folder, str(path)) if suffix in {"json", "jsonl", "log", "yaml", "yml"} else b""
    if OWN_RECORD.search(start[:200]):
        return "assets"
    return "transcripts" if TOOL_CALL.search(start) else None


def _data_kind(path: PurePosixPath, suffix: str) -> str:
    name, place = words(path.stem), words(str(path.parent))
    if suffix in {"csv", "tsv"} and {"experiment", "tracker"} <= name:
        return "trackers"
    if suffix not in SETTINGS | {"json"}:
        return "results" if suffix in STORED else "logs"
    if name & RESULT_WORDS:
        return "results"
    if name & CONFIG_WORDS or place & (CONFIG_WORDS | {"hydra"}):
        among_results = place & RESULT_WORDS and not name <= CONFIG_WORDS and suffix == "json"
        return "results" if among_results else "configs"
    return "results" if suffix == "json" or place & RESULT_WORDS else "configs"
