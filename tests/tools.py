"""A small sound tool, for tests to edit."""

from claimtie.schema.tool import ToolReport
from claimtie.toolkit.freezing import from_files
from claimtie.toolkit.promotion import Person, promote

SOURCE = '''import math
from pathlib import Path


def mean_of(path: Path, scale: float = 1.0) -> dict[str, float]:
    """The mean and sample deviation of a file of numbers, one a line."""
    values = [float(line) * scale for line in Path(path).read_text().split()]
    if len(values) < 2:
        raise ValueError("two numbers are needed")
    mean = sum(values) / len(values)
    squares = sum((value - mean) ** 2 for value in values)
    spread = math.sqrt(squares / (len(values) - 1))
    return {"mean": mean, "spread": spread}
'''

TESTS = """import pytest
from tool import mean_of


@pytest.fixture
def numbers(tmp_path):
    (tmp_path / "numbers.txt").write_text("2\\n4\\n9\\n")
    return tmp_path / "numbers.txt"


def test_known_answer(numbers):
    found = mean_of(numbers)
    assert found["mean"] == 5
    assert found["spread"] == pytest.approx(13**0.5)


def test_scale(numbers):
    assert mean_of(numbers, 3.0)["mean"] == 15


def test_missing_file(tmp_path):
    with pytest.raises(OSError):
        mean_of(tmp_path / "none.txt")
"""


def edited(*edits):
    """The tool's files, with each (old, new) replaced in whichever file holds `old`."""
    files = {"tool.py": SOURCE, "test_tool.py": TESTS}
    for old, new in edits:
        [name] = [name for name, text in files.items() if old in text]
        files[name] = files[name].replace(old, new, 1)
    return {name: text.encode() for name, text in files.items()}


def promoted(workspace, name, files, person=None):
    """Promote on a made-up passing report, for tests of what comes after the gates."""
    tool, old = from_files(name, files), workspace.current(name)
    report = ToolReport(name=name, hash=tool.hash, against=old and old.hash, gates_passed=True, findings=[])
    promote(workspace, tool, report, person or Person("tester", "for a test"))
    return tool
