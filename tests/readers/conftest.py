import pytest

from claimtie.readers.evidence import read_evidence
from claimtie.readers.folder import Folder
from claimtie.readers.manuscript import read_manuscript


@pytest.fixture
def paper(write_project):
    """Write the files and read the first as a manuscript."""
    return lambda files: read_manuscript(Folder(write_project(files)), next(iter(files)))


@pytest.fixture
def stored(write_project):
    """Write one file and return its evidence by locator."""

    def read(name, content):
        return {value.locator: value for value in read_evidence(Folder(write_project({name: content})), name)}

    return read


@pytest.fixture
def values(stored):
    return lambda name, content: {key: value.value for key, value in stored(name, content).items()}
