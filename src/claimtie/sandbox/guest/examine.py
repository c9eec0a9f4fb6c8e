"""Runs a tool's tests, and then whichever further experiments the request asks for."""

import contextlib
import dataclasses
import gc
import importlib
import inspect
import os
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path
from typing import Any

from . import probes
from .calls import Call, Recorder, attempt
from .exchange import serve
from .forks import in_forks
from .subject import FOLDER, Function, Subject, load_module
from .suite import Suite, TestRun
from .trials import Trials
from .values import without_new_keys

TEST_CPU_SECONDS = 60


def examine(request: dict[str, Any]) -> dict[str, Any]:
    os.chdir(FOLDER)
    warnings.simplefilter("ignore")
    try:
        subject = Subject(request)
    except (Exception, SystemExit) as error:  # noqa: BLE001 - the tool's own failure is the answer
        return {"error": f"importing tool.py raises {type(error).__name__}: {error}"}
    missing = [name for name in request["imports"] if not _preload(name)]
    return Suite(partial(_experiments, subject, request)).start() | {"missing": missing}


def _preload(dotted: str) -> bool:
    """An import inside a function would otherwise be paid for in every fork."""
    for name in (dotted, dotted.rpartition(".")[0]):
        with contextlib.suppress(ImportError, ValueError):
            return bool(importlib.import_module(name))
    return False


def _experiments(subject: Subject, request: dict[str, Any], suite: Suite) -> dict[str, Any]:
    gc.freeze()
    old = _old_function(subject, request)
    if request.get("reverse"):
        suite.items.reverse()
    keep = Path(tempfile.mkdtemp(prefix="kept-"))
    hide_new_keys = old if request.get("old_tests") else None
    [baseline] = in_forks([partial(_baseline, subject, suite, keep, hide_new_keys)], TEST_CPU_SECONDS)
    if baseline is None:
        return {"error": f"the tests crashed, or took over {TEST_CPU_SECONDS} seconds of CPU time"}
    runs, calls = baseline
    answer: dict[str, Any] = {
        "tests": [dataclasses.asdict(run, dict_factory=_listed) for run in runs],
        "calls": [
            {key: getattr(call, key) for key in ("key", "shown", "result", "error", "faults")}
            for call in calls
        ],
    }
    if "mutants" not in request or any(run.outcome == "failed" for run in runs):
        return answer
    [probed] = in_forks([partial(_probe, subject, calls, old, keep)], 10 * TEST_CPU_SECONDS)
    if probed is None:
        return {"error": "the tool crashed the interpreter on a variation of its tests' inputs"}
    tried, facts = probed
    if hide_new_keys and any(call.has_new_keys for call in calls):
        return answer | facts
    trials = Trials(subject, suite, runs, calls, tried)
    answer |= facts | {
        "fates": trials.mutants(request["mutants"]),
        "bounds": trials.bounds(request["bounds"]),
    }
    return answer | {"loose": {} if subject.is_component else trials.loose_fields(request["shift"])}


def _old_function(subject: Subject, request: dict[str, Any]) -> Function | None:
    if "old_entry" not in request or subject.is_component:
        return None
    file = "/claimtie/old/tool.py"
    function: Function = getattr(load_module(Path(file).read_bytes(), "old_tool", file), request["old_entry"])
    return function


def _baseline(
    subject: Subject, suite: Suite, keep: Path, old: Function | None
) -> tuple[list[TestRun], list[Call]]:
    recorder = Recorder(subject, keep)

    def as_of_old(function: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """An old test may compare a whole result, to which the new version may add keys."""
        result, arguments = recorder(function, args, kwargs), recorder.calls[-1].arguments
        if old is None or arguments is None:
            return result
        shared = {
            name: value for name, value in arguments.items() if name in inspect.signature(old).parameters
        }
        before = attempt(subject, old, shared, TEST_CPU_SECONDS)
        shown = without_new_keys(result, before.result) if before else result
        recorder.calls[-1].has_new_keys = repr(shown) != repr(result)
        return shown

    subject.listener = as_of_old
    return list(suite.run(suite.items, traced=True)), recorder.calls


def _probe(
    subject: Subject, calls: list[Call], old: Function | None, keep: Path
) -> tuple[list[probes.Probe], dict[str, Any]]:
    tempfile.tempdir = str(keep)
    tried = probes.run_probes(subject, calls)
    facts = probes.facts(subject, calls, tried)
    return tried, facts | {"departures": probes.against(subject, old, tried) if old else {}}


def _listed(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key: sorted(value) if isinstance(value, set) else value for key, value in pairs}


if __name__ == "__main__":
    serve(examine)
    sys.stdout.flush()
    os._exit(0)
