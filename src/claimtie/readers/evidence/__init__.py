"""Result files in any format to labelled values."""

from importlib import import_module
from itertools import islice
from pathlib import PurePosixPath

from claimtie.readers.folder import Folder, parsing
from claimtie.schema.errors import UnreadableError
from claimtie.schema.evidence import Evidence

MAX_VALUES = 500_000  # from one file, after condensing

# "module.function", imported only when its format is met. A file of any other kind is read as a log.
READERS = {
    ".json": "json_files.read_json",
    **dict.fromkeys([".jsonl", ".ndjson"], "json_files.read_json_lines"),
    **dict.fromkeys([".csv", ".tsv"], "delimited.read_delimited"),
    **dict.fromkeys([".yaml", ".yml"], "settings.read_yaml"),
    ".toml": "settings.read_toml",
    ".ipynb": "notebooks.read_notebook",
    ".tex": "generated_tex.read_tex",
    **dict.fromkeys([".pkl", ".pickle"], "arrays.read_pickle"),
    ".npy": "arrays.read_npy",
    ".npz": "arrays.read_npz",
    **dict.fromkeys([".xlsx", ".xls", ".ods"], "sheets.read_workbook"),
    ".parquet": "sheets.read_parquet",
    ".tfevents": "trackers.read_tensorboard",
    ".wandb": "trackers.read_wandb",
    ".mlflow": "trackers.read_mlflow_file",
    **dict.fromkeys([".db", ".sqlite"], "trackers.read_database"),
}


def _format(path: PurePosixPath) -> str:
    if ".tfevents." in path.name:
        return ".tfevents"
    if "mlruns" in path.parts and "artifacts" not in path.parts and {"metrics", "params"} & set(path.parts):
        return ".mlflow"
    return path.suffix.lower()


def read_evidence(folder: Folder, file: str) -> list[Evidence]:
    kind = _format(PurePosixPath(file))
    module, function = READERS.get(kind, "logs.read_log").split(".")
    with parsing(kind or "text"):
        reader = getattr(import_module(f"{__name__}.{module}"), function)
        values = list(islice(reader(folder, file), MAX_VALUES + 1))
    if len(values) > MAX_VALUES:
        raise UnreadableError(f"it is past the limit of {MAX_VALUES:,} separate values")
    return values
