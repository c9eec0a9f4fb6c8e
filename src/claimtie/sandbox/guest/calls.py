"""Records the calls that tests make, and makes further calls like them."""

import contextlib
import copy
import hashlib
import inspect
import json
import os
import pickle
import re
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .subject import FOLDER, Function, Subject
from .values import brief, plain

Arguments = dict[str, Any]
MAX_KEPT = 200  # calls whose arguments and files are kept for probing
TEMPORARY = re.compile(r"/tmp/[\w./-]*/")
LIBRARY_PLACES = (sys.prefix, sys.base_prefix, "/usr", "/etc", "/proc", "/sys", "/dev", "/claimtie/tools")
LIBRARY_CACHE = re.compile(r"/tmp/\.((cache|config)/)?(matplotlib|astropy|fontconfig|fonts|local)")


@dataclass
class Call:
    key: str
    """A digest of the arguments, with each input file's content in place of its path."""
    shown: str
    result: Any = None
    error: str = ""
    seconds: float = 0.0
    arguments: Arguments | None = None
    """A copy that outlives the test, as do its files."""
    faults: dict[str, str] = field(default_factory=dict)
    has_new_keys: bool = False
    """Beside the old version's result, so that the old tests may fail on any mutant."""


class TooSlow(BaseException):
    """Not an Exception, so that a tool's own handler does not catch it."""


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def each_path(value: Any, change: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(each_path(item, change) for item in value)
    if isinstance(value, dict):
        return {key: each_path(item, change) for key, item in value.items()}
    return type(value)(change(Path(value))) if is_path(value) else value


def paths_in(value: Any) -> list[Path]:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else None
    if items is not None:
        return [path for item in items for path in paths_in(item)]
    return [Path(value)] if is_path(value) else []


def describe(arguments: Arguments) -> str:
    shown = (f"{name}={brief(plain(value), 70)}" for name, value in arguments.items() if name != "self")
    return TEMPORARY.sub("", ", ".join(shown))


def comparable(result: Any) -> Any:
    """Without the temporary folders, which differ from run to run."""
    return json.loads(TEMPORARY.sub("", json.dumps(plain(result))))


def attempt(subject: Subject, function: Function, arguments: Arguments, seconds: float) -> Call | None:
    """Call `function` on a copy of `arguments`. None if it takes over `seconds` of CPU time."""

    def stop(*_: object) -> None:
        raise TooSlow

    call, given = Call("", describe(arguments)), copy.deepcopy(arguments)
    with tempfile.TemporaryDirectory() as folder:
        for name in set(subject.outputs) & set(given):
            given[name] = each_path(given[name], lambda path: Path(folder, path.name))
        signal.signal(signal.SIGVTALRM, stop)
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
            call.result = comparable(function(**given))
        except (TooSlow, MemoryError):
            return None
        except (Exception, SystemExit) as error:  # noqa: BLE001 - raising is one of a tool's answers
            call.error = f"{type(error).__name__}: {error}"[:200]
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        call.key = "".join(content_hash(path) for path in sorted(Path(folder).rglob("*")))
    return call


class Recorder:
    """A listener that notes each call. With a folder to `keep` files in, it also watches for side effects."""

    def __init__(self, subject: Subject, keep: Path | None = None) -> None:
        self.subject, self.keep = subject, keep
        self.calls: list[Call] = []
        self._opened: list[tuple[Path, bool]] | None = None
        if keep:
            sys.addaudithook(self._audit)

    def __call__(self, function: Function, args: tuple[Any, ...], kwargs: Arguments) -> Any:
        bound = inspect.signature(function).bind(*args, **kwargs)
        bound.apply_defaults()
        arguments = dict(bound.arguments)
        call = Call(f"{function.__name__}:{self._digest(arguments)}", describe(arguments))
        if self.keep and len(self.calls) < MAX_KEPT and not self.subject.is_component:
            call.arguments = self._kept(arguments, self.keep)
        self.calls.append(call)
        self._opened, began, before = [], time.process_time(), repr(plain(arguments))
        try:
            result = function(*args, **kwargs)
        except BaseException as error:
            call.error = type(error).__name__
            raise
        finally:
            opened, self._opened = self._opened, None
            call.seconds = time.process_time() - began
            call.faults |= dict(self._strays(opened, arguments))
        call.result = comparable(result)
        if repr(plain(arguments)) != before:
            call.faults["changes-argument"] = f"they become {describe(arguments)}"
        if not self.subject.is_component:
            call.faults |= _not_json(result)
        return result

    def _digest(self, arguments: Arguments) -> str:
        files = {name: [*map(_content, paths_in(arguments.get(name)))] for name in self.subject.inputs}
        return hashlib.sha256(json.dumps(comparable(arguments | files)).encode()).hexdigest()

    def _kept(self, arguments: Arguments, keep: Path) -> Arguments | None:
        def copied(path: Path) -> Path:
            target = Path(tempfile.mkdtemp(dir=keep), path.name)
            if os.path.exists(path):  # noqa: PTH110 - unlike Path.exists, it takes any text
                (shutil.copytree if path.is_dir() else shutil.copyfile)(path, target)
            return target

        try:
            kept: Arguments = pickle.loads(pickle.dumps(arguments))
            return kept | {name: each_path(kept[name], copied) for name in self.subject.inputs}
        except (pickle.PicklingError, TypeError, AttributeError, OSError):
            return None

    def _audit(self, event: str, details: tuple[Any, ...]) -> None:
        if self._opened is None or not details or not is_path(details[0]):
            return
        if event == "open":
            self._opened.append((Path(details[0]).absolute(), bool(details[2] & (os.O_WRONLY | os.O_RDWR))))
        elif event in ("os.remove", "os.rename", "os.truncate") and Path(details[0]).is_absolute():
            self._opened.append((Path(details[0]), True))

    def _strays(self, opened: list[tuple[Path, bool]], arguments: Arguments) -> Iterator[tuple[str, str]]:
        def named(parameters: list[str]) -> list[Path]:
            return [path.absolute() for name in parameters for path in paths_in(arguments.get(name))]

        inputs, outputs = named(self.subject.inputs), named(self.subject.outputs)
        readable = [
            *map(Path, LIBRARY_PLACES),
            *(path.absolute() for path in paths_in(arguments)),
            FOLDER / "data",
        ]
        for path, written in opened:
            own_scratch = path.is_relative_to(tempfile.gettempdir()) and "pytest-" not in str(path)
            if (
                any(map(path.is_relative_to, outputs))
                or LIBRARY_CACHE.match(str(path))
                or path.parts[1:2] == ("dev",)
            ):
                continue
            if written and (path in inputs or not own_scratch or path.is_file()):
                yield "undeclared-write", TEMPORARY.sub("", str(path))
            elif not (
                written
                or own_scratch
                or path.suffix in (".py", ".pyc")
                or any(map(path.is_relative_to, readable))
            ):
                yield "undeclared-read", TEMPORARY.sub("", str(path))


def content_hash(path: Path) -> str:
    with contextlib.suppress(OSError, ValueError):
        files = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
        return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    return ""


def _content(path: Path) -> str:
    """A binary format may hold the time of writing, so only its size counts."""
    with contextlib.suppress(OSError, ValueError):
        content = path.read_bytes()
        return str(len(content) // 512) if b"\0" in content else hashlib.sha256(content).hexdigest()
    return ""


def _not_json(result: Any) -> dict[str, str]:
    try:
        json.dumps(result, allow_nan=False)
    except TypeError as error:
        return {"not-json": str(error)}
    except ValueError:
        return {"not-finite": brief(result)}
    return {}
