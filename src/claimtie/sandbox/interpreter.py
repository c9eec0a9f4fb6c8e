"""Finds the folders that an interpreter needs, without running it: it may belong to the audited project."""

import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from claimtie.schema.errors import ClaimtieError

# Not the whole prefix, which may be ~/.local or a conda base that holds tokens.
PREFIX_PARTS = ("bin", "lib", "lib64", "include", "pyvenv.cfg")
CONDA_PARTS = ("share", "ssl", "libexec")


@dataclass(frozen=True)
class Interpreter:
    executable: Path
    parts: tuple[Path, ...]
    """What must be visible, each at its own path."""
    links: dict[Path, Path]
    """Links on the way from `executable` to the real program that lie outside `parts`."""


def find_interpreter(name: str | Path | None) -> Interpreter:
    """`name` is a program on PATH, a path to one, or an environment's folder. None is our own."""
    named = Path(name or sys.executable).expanduser()
    found = shutil.which(named / "bin" / "python" if named.is_dir() else named)
    if found is None:
        raise ClaimtieError(f"cannot find the interpreter {name}: name a Python program or a venv's folder")
    executable = Path(os.path.normpath(Path(found).absolute()))
    real = executable.resolve()
    with real.open("rb") as file:
        if file.read(2) == b"#!":
            raise ClaimtieError(
                f"{executable} is a launcher script, such as a pyenv shim. Name the program that it starts: "
                f"{name} -c 'import sys; print(sys.executable)'"
            )
    hops = _hops(executable)
    prefixes = [hop.parent.parent for hop in (*hops, real)] + _base_of_venv(executable.parent.parent)
    parts = tuple(dict.fromkeys(part for prefix in prefixes for part in _parts(prefix)))
    outside = [hop for hop in hops if hop != real and not any(hop.is_relative_to(part) for part in parts)]
    return Interpreter(executable, parts, dict.fromkeys(outside, real))


def _hops(path: Path) -> list[Path]:
    if not path.is_symlink():
        return [path]
    return [path, *_hops(Path(os.path.normpath(path.parent / path.readlink())))]


def _base_of_venv(prefix: Path) -> list[Path]:
    config = prefix / "pyvenv.cfg"
    text = config.read_text(encoding="utf-8", errors="replace") if config.is_file() else ""
    return [Path(home.strip()).parent for home in re.findall(r"(?m)^home\s*=\s*(/.+)$", text)]


def _parts(prefix: Path) -> list[Path]:
    if not ((prefix / "pyvenv.cfg").is_file() or any(prefix.glob("lib*/python3*/os.py"))):
        return []
    names = PREFIX_PARTS + (CONDA_PARTS if (prefix / "conda-meta").is_dir() else ())
    parts = [prefix / name for name in names]
    return [part for part in parts if part.exists() and part.resolve().is_relative_to(prefix.resolve())]
