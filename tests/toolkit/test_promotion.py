import itertools
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from claimtie.sandbox.staging import write_files
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.tool import ToolReport
from claimtie.store.folders import config_dir
from claimtie.toolkit.freezing import freeze, from_files
from claimtie.toolkit.promotion import Person, promote, revoke, verify
from claimtie.toolkit.ship import ship
from claimtie.toolkit.workspace import UntrustedError, Workspace
from tests.tools import edited, promoted

TESTER = Person("tester", "for a test")
FIRST, SECOND = edited(), edited(("two numbers", "2 numbers"))


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "lab")


def test_shipped_tools_have_their_pinned_hashes():
    assert ship(gates=False) == 0


def test_an_edited_tool_does_not_run(workspace):
    tool = promoted(workspace, "mean", FIRST)
    write_files(workspace.trusted_folder("mean"), {"__pycache__/tool.pyc": b"", ".DS_Store": b""})
    assert (workspace.trusted("mean").files, verify(workspace)) == (tool.files, [])
    write_files(workspace.trusted_folder("mean"), SECOND)
    with pytest.raises(UntrustedError, match="edited"):
        workspace.trusted("mean")
    assert "edited" in verify(workspace)[0]


def test_a_copied_folder_is_not_trusted(workspace):
    write_files(workspace.trusted_folder("mean"), FIRST)
    with pytest.raises(UntrustedError):
        workspace.trusted("mean")
    assert "never promoted" in verify(workspace)[0]


def test_a_changed_log_is_noticed(workspace):
    promoted(workspace, "mean", FIRST)
    promoted(workspace, "other", FIRST)
    workspace.log.write_text(workspace.log.read_text().replace("tester", "someone", 1))
    assert "chain breaks" in verify(workspace)[0]


def test_deleting_a_revocation_restores_nothing(workspace):
    promoted(workspace, "mean", FIRST)
    before = workspace.log.read_bytes()
    revoke(workspace, "mean", TESTER)
    workspace.log.write_bytes(before)
    with pytest.raises(UntrustedError, match="revoked"):
        workspace.trusted("mean")
    assert "lost or changed the last line" in verify(workspace)[0]


def test_an_importer_falls_with_what_it_imports(workspace):
    promoted(workspace, "mean", FIRST)
    folder = workspace.candidate_folder("user")
    write_files(folder, {"tool.py": b"from trusted.mean import mean_of\n"})
    workspace.pin(folder)
    promoted(workspace, "user", freeze(folder).files)
    assert [tool.name for tool in workspace.trusted("user").imports] == ["mean"]
    promoted(workspace, "mean", SECOND)
    with pytest.raises(UntrustedError, match="pins another version"):
        workspace.trusted("user")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_at_any_step_leaves_the_old_version_or_the_new(tmp_path):
    outcomes = []
    for step in itertools.count():
        workspace = Workspace(tmp_path / str(step))
        promoted(workspace, "mean", FIRST)
        if (pid := os.fork()) == 0:
            try:
                die_at(step)
                promoted(workspace, "mean", SECOND)
            finally:
                os._exit(0)
        killed = os.waitpid(pid, 0)[1] != 0
        outcomes.append([FIRST, SECOND].index(workspace.trusted("mean").files))
        promoted(workspace, "mean", SECOND)
        assert freeze(workspace.trusted_folder("mean")).files == SECOND
        assert len(workspace.decisions()) == 2
        if not killed:
            break
    assert outcomes == sorted(outcomes)
    assert min(outcomes.count(0), outcomes.count(1)) > 3


def die_at(step):
    """End this process just before its `step`th change to a file."""
    steps = itertools.count()

    def dying(real):
        return lambda *args, **kwargs: os._exit(9) if next(steps) == step else real(*args, **kwargs)

    for name in ("replace", "rename", "unlink", "rmdir", "fsync"):
        setattr(os, name, dying(getattr(os, name)))


def test_of_two_promotions_at_once_one_wins_whole(workspace):
    def attempt(files):
        tool = from_files("mean", files)
        try:
            return promote(
                workspace,
                tool,
                ToolReport(name="mean", hash=tool.hash, gates_passed=True, findings=[]),
                TESTER,
            )
        except ClaimtieError:
            return None

    with ThreadPoolExecutor() as pool:
        [winner] = filter(None, pool.map(attempt, [FIRST, SECOND]))
    assert (workspace.trusted("mean").hash, workspace.decisions()) == (winner.hash, [winner])


@pytest.mark.needs("ssh-keygen")
def test_signatures_are_required_once_signers_are_listed(workspace, tmp_path):
    for name in ("listed", "stranger"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / name], check=True)
    promoted(workspace, "mean", FIRST)
    write_files(config_dir(), {"allowed_signers": b"tester " + (tmp_path / "listed.pub").read_bytes()})
    with pytest.raises(UntrustedError, match="no signature"):
        workspace.trusted("mean")
    for key in (None, str(tmp_path / "stranger")):
        with pytest.raises(ClaimtieError, match="requires a signature"):
            promoted(workspace, "mean", FIRST, Person("tester", "why", key))
    promoted(workspace, "mean", FIRST, Person("tester", "sound", str(tmp_path / "listed")))
    assert workspace.trusted("mean").files == FIRST
    workspace.log.write_text(workspace.log.read_text().replace("sound", "forged"))
    with pytest.raises(UntrustedError, match="no signature"):
        workspace.trusted("mean")


def test_a_link_is_refused(write_project):
    folder = write_project(FIRST)
    (folder / "data").symlink_to(folder.parent)
    with pytest.raises(ClaimtieError, match="link"):
        freeze(folder)
