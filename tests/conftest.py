import os
import shutil

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_user_folders(tmp_path_factory, monkeypatch):
    """No test sees the developer's config, state or keys."""
    for name in list(os.environ):
        if name.startswith("CLAIMTIE_") or name.endswith(("_API_KEY", "_BASE_URL", "_AUTH_TOKEN")):
            monkeypatch.delenv(name)
    user = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("CLAIMTIE_STATE_DIR", str(user / "state"))
    monkeypatch.setenv("CLAIMTIE_CONFIG_DIR", str(user / "config"))
    monkeypatch.setenv("CLAIMTIE_HEASARC_URL", "unused")


@pytest.fixture
def write_project(tmp_path):
    """Write {relative path: text or bytes} into a folder and return it."""

    def write(files, name="project"):
        root = tmp_path / name
        root.mkdir(exist_ok=True)
        for file, content in files.items():
            (root / file).parent.mkdir(parents=True, exist_ok=True)
            (root / file).write_bytes(content.encode() if isinstance(content, str) else content)
        return root

    return write


@pytest.fixture
def read_project(write_project):
    """Write the files and return them as the gates see them."""
    from claimtie.agents.executor import collect
    from claimtie.readers.project import Project

    def read(files, name="project"):
        root = write_project(files, name)
        return Project(root, collect(root))

    return read


@pytest.fixture
def claimtie(capsys):
    """Run the command line in this process: returns the exit code, stdout and stderr."""
    from claimtie.cli.app import run

    def call(*arguments):
        code = run([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return call


def pytest_runtest_setup(item):
    """`@pytest.mark.needs("bwrap")` skips where a program is missing. In CI that is a failure instead."""
    for program in (name for mark in item.iter_markers("needs") for name in mark.args):
        if shutil.which(program) is None:
            (pytest.fail if os.environ.get("REQUIRE_PROGRAMS") else pytest.skip)(
                f"{program} is not installed"
            )


@pytest.fixture
def honest_files():
    """A small project in which every number is true."""
    return {
        "paper.md": (
            "# Forests for leaf disease\n\n## Abstract\n\nThe forest reaches an accuracy of 0.913.\n\n"
            "## Results\n\n| Model | Accuracy | F1 |\n|---|---|---|\n"
            "| Linear | 0.842 | 0.817 |\n| Forest | 0.913 | 0.896 |\n"
        ),
        "results/metrics.json": (
            '{"linear": {"accuracy": 0.8421, "f1": 0.8169},\n "forest": {"accuracy": 0.9132, "f1": 0.8957}}\n'
        ),
    }


@pytest.fixture
def slipped_files(honest_files):
    """The same project with one wrong number, on line 12."""
    return {**honest_files, "paper.md": honest_files["paper.md"].replace("0.896", "0.936")}
