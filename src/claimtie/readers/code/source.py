"""Python files and notebooks as syntax trees, with the way back to each line."""

import ast
import json
import re
import warnings
from dataclasses import dataclass, field

from claimtie.schema.errors import UnreadableError
from claimtie.schema.finding import Location

MAX_CODE_CHARACTERS = 2_000_000  # larger files are generated, and a tree takes 100 times its text in memory
MAX_REPAIRS = 20
FIELD = re.compile(r"\{[^{}\\]*\}")
SWAP_QUOTES = str.maketrans("'\"", "\"'")
TRIPLE_QUOTES = re.compile("'''|\"\"\"")
F_PREFIX = re.compile(r"(?<![\w.:'\"%])f(?=['\"])")
QUOTE_CHARACTERS = 200
LINE_END = re.compile(r"\r\n|\r|\n")
MAGIC = re.compile(r"^(\s*)(?:[\w, ]+=\s*)?(?:%%?[a-zA-Z]|![^=]|\?\w).*|^()[\w.]+\?\??\s*$")
TIMED_MAGIC = re.compile(r"^(\s*)%time\s+")
PYTHON_CELL_MAGICS = ("%%time", "%%capture", "%%prun")
TEST_FILE = re.compile(r"(^|/)(tests?/|conftest\.py$|test_[^/]*\.py$|[^/]*_test\.py$)")
TEST_CODE = re.compile(r"^\s*(?:import|from) (?:pytest|unittest)|^\s*def test_|^\s*assert ", re.M)


@dataclass(eq=False)
class Source:
    """`lines` are those of the tree. A notebook's code cells follow one another."""

    file: str
    tree: ast.Module
    lines: list[str]
    places: list[tuple[int | None, int]] = field(default_factory=list)
    """For each line of a notebook, its line in the saved file and its cell."""

    @property
    def is_unit_test(self) -> bool:
        """A script that scores the test set may be called test_model.py too, but asserts nothing."""
        return bool(TEST_FILE.search(self.file) and TEST_CODE.search("\n".join(self.lines)))

    def block_at(self, line: int) -> int:
        """The first line of the innermost function or branch around a line."""
        first, block = 0, self.tree.body
        while node := next((n for n in block if n.lineno <= line <= (n.end_lineno or 0)), None):
            branches = [
                getattr(node, "body", []),
                getattr(node, "orelse", []),
                *(h.body for h in getattr(node, "handlers", [])),
            ]
            block = next((b for b in branches if b and b[0].lineno <= line <= (b[-1].end_lineno or 0)), [])
            if block and not isinstance(node, ast.For | ast.With):
                first = block[0].lineno
        return first

    def locate(self, line: int, role: str) -> Location:
        quote = self.lines[line - 1].strip()[:QUOTE_CHARACTERS]
        saved_line, cell = self.places[line - 1] if self.places else (line, None)
        return Location(file=self.file, line=saved_line, cell=cell, role=role, quote=quote)


def parse_source(file: str, text: str) -> Source:
    if file.lower().endswith(".ipynb"):
        return _notebook(file, text)
    return Source(file, _parse(text), LINE_END.split(text))


def _parse(code: str, where: str = "", repairs: int = MAX_REPAIRS) -> ast.Module:
    if len(code) > MAX_CODE_CHARACTERS:
        raise UnreadableError(f"its code is past the limit of {MAX_CODE_CHARACTERS:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code.removeprefix("\ufeff"))
    except SyntaxError as error:
        if (
            repairs
            and "f-string" in error.msg
            and (older := _older_f_string(code, error.lineno or 1)) != code
        ):
            return _parse(older, where, repairs - 1)
        raise UnreadableError(
            f"it does not parse as Python ({where}line {error.lineno}: {error.msg})"
        ) from error
    except (ValueError, MemoryError, RecursionError) as error:
        raise UnreadableError("it does not parse as Python") from error


def _older_f_string(code: str, line: int) -> str:
    """Python 3.12 lets an f-string's fields hold its own quotes and backslashes. Respell one that does."""
    lines = code.split("\n")
    start = sum(len(earlier) + 1 for earlier in lines[: line - 1])
    end = code.find("\n", start) % (len(code) + 1)
    requoted = FIELD.sub(lambda field: field[0].translate(SWAP_QUOTES), code[start:end])
    if requoted != code[start:end] and not TRIPLE_QUOTES.search(requoted):
        return code[:start] + requoted + code[end:]
    prefixes = list(F_PREFIX.finditer(code, 0, end))
    return code[: prefixes[-1].start()] + code[prefixes[-1].end() :] if prefixes else code


def _notebook(file: str, text: str) -> Source:
    source = Source(file, ast.Module([], []), [])
    offset, saved_line = 0, 1
    for number, code in _code_cells(text):
        lines = LINE_END.split(code)
        python = "\n".join(MAGIC.sub(r"\1pass", TIMED_MAGIC.sub(r"\1", line)) for line in lines)
        tree = _parse(python, f"cell {number}, ")
        _display_last(tree)
        source.tree.body += ast.increment_lineno(tree, len(source.lines)).body
        source.lines += lines
        for line in lines:
            # Writers differ in how they escape other characters.
            plain = re.split(r"[^ -~]", line)[0]
            found = text.find(json.dumps(plain)[:-1], offset) if plain.strip() else -1
            if found >= 0:
                saved_line += text.count("\n", offset, found)
                offset = found + 1
            source.places.append((saved_line if found >= 0 else None, number))
    return source


def _display_last(cell: ast.Module) -> None:
    """A notebook shows the value of a cell's last expression."""
    if cell.body and isinstance(last := cell.body[-1], ast.Expr):
        shown = ast.Call(ast.Name("display", ast.Load()), [last.value], [])
        last.value = ast.fix_missing_locations(ast.copy_location(shown, last))


def _code_cells(text: str) -> list[tuple[int, str]]:
    try:
        notebook = json.loads(text)
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python").lower()
        cells = [
            (number, "".join(cell["source"]))
            for number, cell in enumerate(notebook["cells"], 1)
            if cell["cell_type"] == "code"
        ]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UnreadableError("it is not a Jupyter notebook of format 4") from error
    if not language.startswith("python"):
        raise UnreadableError(f"its code is {language}, which is left to the reviewer")
    return [
        (n, code) for n, code in cells if not code.startswith("%%") or code.startswith(PYTHON_CELL_MAGICS)
    ]
