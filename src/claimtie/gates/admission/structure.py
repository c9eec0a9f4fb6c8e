"""The folder keeps to the tool contract, and the code reaches for nothing beyond its arguments."""

import ast
import re
from collections.abc import Iterator, Mapping

from claimtie.gates.admission.candidate import Candidate, called
from claimtie.readers.signature import imported_names, imported_tools, methods, read_parameters
from claimtie.schema.tool import PINS, SOURCE, TESTS, ToolFinding

ALLOWED_FILES = (SOURCE, TESTS, PINS, "README.md", "LICENSE")
MIN_DOC_WORDS = 3
BARRED = {
    "uses the network": """socket ssl http urllib.request urllib3 requests httpx aiohttp ftplib smtplib xmlrpc
        webbrowser astroquery openai anthropic litellm""",
    "starts other programs": """subprocess multiprocessing pty os.system os.popen os.fork os.kill os._exit
        os.execv os.execvp os.execl os.spawnv os.spawnl os.posix_spawn""",
    "runs code that the gates cannot read": """eval exec compile __import__ importlib runpy ctypes cffi pickle
        marshal shelve dill cloudpickle joblib.load builtins sys.path""",
    "can tell that it is being tested": """inspect gc pytest _pytest unittest test_tool guest claimtie
        globals sys.modules sys._getframe sys.argv sys.gettrace sys.settrace""",
    "depends on more than its arguments": """os.environ os.getenv os.urandom secrets uuid.uuid1 uuid.uuid4
        input time.time time.time_ns time.perf_counter time.monotonic datetime.datetime.now
        datetime.datetime.utcnow datetime.datetime.today datetime.date.today random.SystemRandom""",
}
BARRED_IN_TESTS = ("uses the network", "starts other programs")
SETUP_CALLS = ("use", "update", "register")  # as in matplotlib.use("Agg")


def check_structure(candidate: Candidate, slots: Mapping[str, ast.ClassDef]) -> Iterator[ToolFinding]:
    for file in candidate.tool.files:
        if file not in ALLOWED_FILES and (
            not file.startswith("data/") or file.endswith((".py", ".so", ".pyc"))
        ):
            message = f"{file} has no place in a tool: code goes in {SOURCE} and {TESTS}, fixtures in data/"
            yield candidate.finding("stray-file", "structure", message, file=file)
    yield from _interface(candidate)
    yield from _barred(candidate)
    yield from _import_effects(candidate)
    if isinstance(candidate.entry, ast.ClassDef):
        yield from _slot(candidate, candidate.entry, slots)
    used = imported_tools(candidate.module) | imported_tools(candidate.tests)
    for name in sorted(used - {tool.name for tool in candidate.tool.imports}):
        yield candidate.finding(
            "unpinned-import", "structure", f"{name} is not pinned: run `claimtie tool pin`"
        )


def _interface(candidate: Candidate) -> Iterator[ToolFinding]:
    entry = candidate.entry
    if len(candidate.signature.doc.split()) < MIN_DOC_WORDS:
        yield candidate.finding("undocumented", "structure", f"{entry.name} needs a docstring", entry)
    functions = [entry] if isinstance(entry, ast.FunctionDef) else list(methods(entry).values())
    for function in (f for f in functions if f.name == "__init__" or not f.name.startswith("_")):
        bare = [
            p.name for p in read_parameters(function) if not p.annotation and p.name not in ("self", "cls")
        ]
        bare += ["the result"] if function.returns is None and function.name != "__init__" else []
        if bare:
            message = f"{function.name} has no type for {', '.join(bare)}"
            yield candidate.finding("untyped", "structure", message, function)
        if function.args.vararg or function.args.kwarg or function.args.posonlyargs:
            message = f"{function.name} must name each argument, so that a call can be recorded"
            yield candidate.finding("untyped", "structure", message, function)


def _barred(candidate: Candidate) -> Iterator[ToolFinding]:
    for file, module in ((SOURCE, candidate.module), (TESTS, candidate.tests)):
        reported = set()
        for name, line in _names_used(module, candidate.nodes if file == SOURCE else list(ast.walk(module))):
            for reason in BARRED if file == SOURCE else BARRED_IN_TESTS:
                barred = next(
                    (each for each in BARRED[reason].split() if f"{name}.".startswith(f"{each}.")), None
                )
                if barred and barred not in reported:
                    reported.add(barred)
                    yield candidate.finding(
                        "barred-import", "structure", f"{barred} {reason}", line, file=file
                    )


def _names_used(module: ast.Module, nodes: list[ast.AST]) -> Iterator[tuple[str, int]]:
    """Imports, attributes of imports and called built-ins, by their full names."""
    yield from imported_names(module)
    origin: dict[str, str] = {}
    for node in ast.walk(module):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            origin |= {alias.asname or alias.name: prefix + alias.name for alias in node.names}
    for node in nodes:
        if isinstance(node, ast.Attribute) and re.fullmatch(r"[\w.]+", text := ast.unparse(node)):
            first, _, rest = text.partition(".")
            if first in origin:
                yield f"{origin[first]}.{rest}", node.lineno
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id not in origin:
            yield node.func.id, node.lineno


def _import_effects(candidate: Candidate) -> Iterator[ToolFinding]:
    for node in candidate.nodes:
        at_top = candidate.parents[node] is candidate.module
        is_call = isinstance(node, ast.Expr) and called(node.value) not in ("", *SETUP_CALLS)
        if at_top and (is_call or isinstance(node, ast.With)):
            yield candidate.finding(
                "import-effect", "structure", "this acts as soon as the tool is imported", node
            )
        elif isinstance(node, ast.Global):
            yield candidate.finding(
                "hidden-state", "structure", "one call can change the next one's result", node
            )


def _slot(
    candidate: Candidate, component: ast.ClassDef, slots: Mapping[str, ast.ClassDef]
) -> Iterator[ToolFinding]:
    slot = candidate.signature.slot
    if slot is None or slot not in slots:
        message = f'a component needs `slot = "..."` with one of: {", ".join(sorted(slots))}'
        yield candidate.finding("wrong-slot", "structure", message, component)
        return
    present = methods(component)
    for name, required in methods(slots[slot]).items():
        wanted = [parameter.name for parameter in read_parameters(required)]
        given = read_parameters(present[name]) if name in present else []
        if [p.name for p in given if p.name in wanted or p.default is None] != wanted:
            message = f"the slot {slot} needs {name}({', '.join(wanted)})"
            yield candidate.finding("wrong-slot", "structure", message, present.get(name, component))
