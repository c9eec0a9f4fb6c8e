import json

import pytest

from claimtie.archives import retrieve
from claimtie.schema.errors import ClaimtieError
from claimtie.store.hashes import hash_bytes
from tests.archives.loopback import events_path, serving

OBSID = "01002901"
NAMES = [f"ixpe{OBSID}_det{detector}_evt2_v02.fits.gz" for detector in (1, 2, 3)]
CONTENT = bytes(range(256)) * 1000


@pytest.fixture
def archive(monkeypatch):
    with serving(monkeypatch) as server:
        server.rows = [(OBSID, "Cyg X-1", 59800), ("09990001", "Cyg X-1", 99999)]
        server.files = {events_path(OBSID, name): CONTENT for name in NAMES}
        yield server


def fetch(progress=lambda step: None):
    return retrieve(f"ixpe:{OBSID}", progress)[OBSID]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_only_the_newest_events_are_fetched_with_hashes_and_progress(archive):
    archive.files[events_path(OBSID, NAMES[0].replace("v02", "v01"))] = b"old"
    archive.files[events_path(OBSID, "notes.txt")] = b"other"
    steps = []
    folder = fetch(steps.append)
    assert contents(folder) == dict.fromkeys(NAMES, CONTENT)
    manifest = json.loads(folder.with_suffix(".json").read_text())
    assert {file["hash"] for file in manifest["files"].values()} == {hash_bytes(CONTENT)}
    assert steps[0] == f"searching HEASARC for {OBSID}"
    assert steps[-1].startswith(f"downloading {NAMES[-1]}")


def test_the_cache_needs_no_archive_and_a_damaged_file_is_fetched_again(archive):
    folder = fetch()
    archive.seen.clear()
    assert (fetch(), archive.seen) == (folder, [])
    (folder / NAMES[1]).write_bytes(b"damaged")
    assert contents(fetch()) == dict.fromkeys(NAMES, CONTENT)
    assert [path for path, _ in archive.seen if path.endswith(".gz")] == [events_path(OBSID, NAMES[1])]


@pytest.mark.parametrize("replaced", [False, True])
def test_a_broken_download_resumes_unless_the_file_was_replaced(archive, replaced):
    archive.cut = 150_000
    assert "broke off" in fetch()
    expected = CONTENT[::-1] if replaced else CONTENT
    archive.files[events_path(OBSID, NAMES[0])] = expected
    assert contents(fetch())[NAMES[0]] == expected
    ranges = [wanted for _, wanted in archive.seen if wanted]
    assert len(ranges) == 1
    assert int(ranges[0][6:-1]) > 100_000


def test_a_target_gives_its_observations_and_a_proprietary_one_its_date(archive):
    found = retrieve("ixpe:Cyg X-1")
    assert found[OBSID].is_dir()
    assert found["09990001"] == "it is proprietary until 2132-08-31"


def test_responses_come_from_the_calibration_tree(archive):
    wanted = {"arf": "ixpe_d1_20170101_03.arf", "modfact": "ixpe_d1_20170101_mfact_alpha075_02.fits"}
    for kind, name in [*wanted.items(), ("arf", "ixpe_d1_20170101_gray_03.arf")]:
        archive.files[f"/FTP/caldb/data/ixpe/gpd/cpf/{kind}/{name}"] = b"response"
    assert set(contents(retrieve("ixpe:responses")["responses"])) == set(wanted.values())


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"rows": []}, "no such IXPE observation"),
        ({"files": {events_path(OBSID, f"{NAMES[0]}.gpg"): b""}}, "proprietary"),
        ({"files": {}}, "404"),
        ({"link_error": "NotFoundFault: not archived"}, "not archived"),
        ({"page": b"<html>Please log in</html>"}, "the archive failed"),
    ],
)
def test_a_failure_gives_its_cause(archive, fault, cause):
    vars(archive).update(fault)
    assert cause in fetch()


def test_a_silent_archive_times_out(archive, monkeypatch):
    monkeypatch.setenv("CLAIMTIE_ARCHIVE_TIMEOUT", "0.1")
    archive.awake.clear()
    assert "timed out" in fetch()


@pytest.mark.parametrize("named", ["hubble:1", "ixpe:", "01002901"])
def test_an_unknown_archive_is_a_bad_call(archive, named):
    with pytest.raises(ClaimtieError, match="ARCHIVE:ITEM"):
        retrieve(named)
