"""Collects a tool's tests once, so that each fork can run them without starting pytest again."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from .subject import FOLDER, SOURCE_FILE, TEST_FILE

OPTIONS = ["-c", "/dev/null", f"--rootdir={FOLDER}", "--noconftest", "--capture=sys", "-qq"]
# Messages go into prompts, and a stored reply is found only if its prompt is the same on each run.
PASSING_DETAIL = re.compile(r"/tmp/[\w./-]*| at 0x[0-9a-f]+|\.\.\.[\w-]*/pytest-[\w./-]*")
UNUSED_PLUGINS = ("cacheprovider", "faulthandler", "unraisableexception", "threadexception")


@dataclass
class TestRun:
    name: str
    line: int
    outcome: str = "passed"
    message: str = ""
    seconds: float = 0.0
    source_lines: set[int] = field(default_factory=set)
    test_lines: set[int] = field(default_factory=set)


class Suite:
    """A pytest plug-in that hands the collected tests to `work`, in place of running them."""

    def __init__(self, work: Callable[["Suite"], dict[str, Any]]) -> None:
        self.work = work
        self.items: list[pytest.Item] = []
        self.answer: dict[str, Any] = {"error": "pytest did not start"}

    def start(self) -> dict[str, Any]:
        pytest.main([TEST_FILE, *OPTIONS, *(f"-pno:{name}" for name in UNUSED_PLUGINS)], plugins=[self])
        return self.answer

    def run(self, items: Iterable[pytest.Item], traced: bool = False) -> Iterator[TestRun]:
        items = list(items)
        for item, following in zip(items, [*items[1:], None], strict=False):
            run = TestRun(item.nodeid.partition("::")[2], (item.location[1] or 0) + 1)
            began = time.process_time()
            sys.settrace(_tracer(run) if traced else None)
            reports = runtestprotocol(item, log=False, nextitem=following)
            sys.settrace(None)
            run.seconds = time.process_time() - began
            for report in reversed(reports):
                if not report.passed or hasattr(report, "wasxfail"):
                    run.outcome = "failed" if report.failed else "skipped"
                    run.message = PASSING_DETAIL.sub("", str(report.longrepr or ""))[:600]
            yield run

    def notices(self, items: Iterable[pytest.Item]) -> str | None:
        """The name of the first test that fails."""
        return next((run.name for run in self.run(items) if run.outcome == "failed"), None)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.answer = {"error": str(report.longrepr).strip()[-600:]}

    def pytest_internalerror(self, excrepr: object) -> None:
        self.answer = {"error": str(excrepr)[-600:]}

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self.items = session.items
        if self.items:
            self.answer = self.work(self)
        elif self.answer["error"] == "pytest did not start":
            self.answer = {"error": "it holds no test"}
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> pytest.TestReport:
        """Formatting a traceback would take longer than most tests do."""
        error = call.excinfo
        if error is None or call.when == "collect":
            return pytest.TestReport(item.nodeid, item.location, {}, "passed", None, call.when or "call")  # type: ignore[arg-type]
        if error.errisinstance(pytest.skip.Exception):
            reason = (TEST_FILE, 0, str(error.value))
            return pytest.TestReport(item.nodeid, item.location, {}, "skipped", reason, call.when)
        return pytest.TestReport(item.nodeid, item.location, {}, "failed", error.exconly(), call.when)


def _tracer(run: TestRun) -> Any:
    seen = {SOURCE_FILE: run.source_lines, TEST_FILE: run.test_lines}

    def on_line(frame: FrameType, event: str, argument: object) -> Any:
        seen[frame.f_code.co_filename].add(frame.f_lineno)
        return on_line

    return lambda frame, event, argument: on_line if frame.f_code.co_filename in seen else None
