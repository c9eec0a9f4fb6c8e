import pytest

from claimtie.schema.errors import ClaimtieError
from claimtie.schema.tool import ToolReport
from claimtie.store.hashes import hash_bytes
from claimtie.toolkit.calls import call
from claimtie.toolkit.checking import remember
from claimtie.toolkit.freezing import freeze
from claimtie.toolkit.ledger import read_ledger, verify_ledger
from claimtie.toolkit.workspace import Workspace
from tests.tools import promoted

pytestmark = pytest.mark.needs("bwrap")

COPY = b"""from pathlib import Path
def copy(path: Path, out_file: Path, also: str = "", scaler: object = None) -> dict:
    out_file.write_text(path.read_text())
    if also:
        Path(".", also).write_text("stray")
    return {"size": scaler.scale(3) if scaler else 3}
"""
SCALER = b"""class Scaler:
    slot = "transform"
    def __init__(self, by: int) -> None:
        self.by = by
    def scale(self, size):
        return size * self.by
"""


@pytest.fixture
def copy(write_project):
    root = write_project({"data/in.txt": "abc"})
    promoted(Workspace(root), "copy", {"tool.py": COPY})

    def run(**arguments):
        return call(
            Workspace(root),
            "copy",
            {"path": "data/in.txt", "out_file": "figures/out.txt"} | arguments,
            root=root,
        )

    run.root = root
    return run


def test_a_call_is_recorded_with_its_files(copy):
    entry, digest = copy(), hash_bytes(b"abc")
    assert (entry.output, entry.inputs, entry.files) == (
        {"size": 3},
        {"data/in.txt": digest},
        {"figures/out.txt": digest},
    )
    ledger = copy.root / "ledger.jsonl"
    assert (read_ledger(ledger), verify_ledger(Workspace(copy.root), ledger)) == ([entry], [])
    (copy.root / "figures/out.txt").write_text("retouched")
    assert "figures/out.txt" in verify_ledger(Workspace(copy.root), ledger)[0]


@pytest.mark.parametrize(
    ("also", "error"), [("data/in.txt", "Read-only"), ("stray.txt", "no argument declares")]
)
def test_a_stray_write_fails_the_call_and_is_recorded(copy, also, error):
    entry = copy(also=also)
    assert error in entry.error
    assert (entry.id, entry.output, (copy.root / "figures").exists()) == ("L1", None, False)
    assert (copy.root / "data/in.txt").read_text() == "abc"


@pytest.mark.parametrize(
    "arguments",
    [
        {"path": ".."},
        {"path": "none"},
        {"out_file": "../x"},
        {"out_file": "ledger.jsonl"},
        {"out_file": "data"},
        {"other": 1},
    ],
)
def test_bad_arguments_are_refused(copy, arguments):
    with pytest.raises(ClaimtieError):
        copy(**arguments)


def test_a_component_is_built_in_the_sandbox(copy):
    scaler = promoted(Workspace(copy.root), "scaler", {"tool.py": SCALER})
    entry = copy(scaler={"$component": "scaler", "arguments": {"by": 5}})
    assert (entry.output, entry.imports) == ({"size": 15}, {"scaler": scaler.hash})


def test_a_candidate_runs_only_on_request_once_it_has_passed(write_project):
    root = write_project({"toolkit/one/tool.py": "def one() -> int:\n    return 1\n"})
    workspace = Workspace(root)
    with pytest.raises(ClaimtieError, match="unchecked"):
        call(workspace, "one", {}, root=root, candidate=True)
    remember(
        workspace,
        ToolReport(name="one", hash=freeze(root / "toolkit/one").hash, gates_passed=True, findings=[]),
    )
    assert call(workspace, "one", {}, root=root, candidate=True).tool_status == "candidate"
    with pytest.raises(ClaimtieError, match="not a trusted tool"):
        call(workspace, "one", {}, root=root)
