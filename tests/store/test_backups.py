import pytest

from claimtie.schema.errors import ClaimtieError
from claimtie.store import backups
from claimtie.store.hashes import hash_file

NEW = {"a.tex": b"new a", "sections/b.tex": b"new b"}


@pytest.fixture
def paper(write_project):
    root = write_project({"a.tex": "old a", "sections/b.tex": "old b", "results.json": "{}"})
    return root, {file: hash_file(root / file) for file in [*NEW, "results.json"]}


def test_files_are_replaced_and_their_originals_kept(paper):
    root, hashes = paper
    (root / "a.tex").chmod(0o640)
    kept = backups.replace_files(root, NEW, hashes, root)
    assert [path.read_text() for path in kept] == ["old a", "old b"]
    assert {file: (root / file).read_bytes() for file in NEW} == NEW
    assert (root / "a.tex").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("file", ["sections/b.tex", "results.json"])
def test_nothing_is_written_once_an_input_has_changed(paper, file):
    root, hashes = paper
    (root / file).write_text("changed")
    with pytest.raises(ClaimtieError, match=f"{file} changed since the audit"):
        backups.replace_files(root, NEW, hashes, root)
    assert (root / "a.tex").read_text() == "old a"


def test_a_failed_write_puts_the_earlier_files_back(paper, monkeypatch):
    root, hashes = paper
    write = backups.write_atomic

    def full_disk(path, content):
        if content == b"new b":
            raise ClaimtieError("no space left")
        write(path, content)

    monkeypatch.setattr(backups, "write_atomic", full_disk)
    with pytest.raises(ClaimtieError, match="no space"):
        backups.replace_files(root, NEW, hashes, root)
    assert {file: hash_file(root / file) for file in hashes} == hashes
