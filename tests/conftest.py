import os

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
