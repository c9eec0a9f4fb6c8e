"""The tool under examination. Tests reach it through a relay, so a fork can swap it or listen in."""

import functools
import inspect
import sys
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

FOLDER = Path("/claimtie/tool")
SOURCE_FILE, TEST_FILE = str(FOLDER / "tool.py"), str(FOLDER / "test_tool.py")
Function = Callable[..., Any]
Listener = Callable[[Function, tuple[Any, ...], dict[str, Any]], Any]


def load_module(source: str | bytes, name: str, file: str = SOURCE_FILE) -> types.ModuleType:
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = file
    exec(compile(source, file, "exec"), vars(module))
    return module


class Subject:
    def __init__(self, request: dict[str, Any]) -> None:
        self.entry: str = request["entry"]
        self.inputs: list[str] = request["inputs"]
        self.outputs: list[str] = request["outputs"]
        self.fields: set[str] = set(request["fields"])
        self.listener: Listener = lambda function, args, kwargs: function(*args, **kwargs)
        self._depth = 0
        self.module = load_module(Path(SOURCE_FILE).read_bytes(), "tool")
        self._install()

    def become(self, source: str) -> None:
        """Replace the tool, also where the tests have imported its names."""
        before = {id(value): name for name, value in vars(self.module).items() if callable(value)}
        exec(compile(source, SOURCE_FILE, "exec"), vars(self.module))
        self._install()
        tests = vars(sys.modules["test_tool"])
        tests.update(
            {name: getattr(self.module, before[id(v)]) for name, v in tests.items() if id(v) in before}
        )

    def _install(self) -> None:
        self.function: Function = getattr(self.module, self.entry)
        self.is_component = inspect.isclass(self.function)
        if self.is_component:
            for name, method in list(_public_methods(self.function)):
                setattr(self.function, name, self._relay(functools.partial(lambda it: it, method)))
        else:
            setattr(self.module, self.entry, self._relay(lambda: self.function))

    def _relay(self, current: Callable[[], Function]) -> Function:
        @functools.wraps(current())
        def relay(*args: Any, **kwargs: Any) -> Any:
            self._depth += 1
            try:
                if self._depth > 1:
                    return current()(*args, **kwargs)
                return self.listener(current(), args, kwargs)
            finally:
                self._depth -= 1

        return relay


def _public_methods(component: Function) -> Iterator[tuple[str, Function]]:
    for name, member in vars(component).items():
        if inspect.isfunction(member) and not name.startswith("_"):
            yield name, member
