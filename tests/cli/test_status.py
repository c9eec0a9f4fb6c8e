import json
import shutil

import pytest


@pytest.fixture
def status(claimtie):
    return lambda root: json.loads(claimtie("status", root, "--json")[1])


def test_absent_then_current_then_stale(claimtie, status, write_project, slipped_files):
    root = write_project(slipped_files)
    assert status(root)["status"] == "absent"
    claimtie("audit", root)
    current = status(root)
    assert current["status"] == "current"
    assert [claim["text"] for claim in current["claims"] if claim["tag"] == "[INTEGRITY CONCERN]"] == [
        "0.936"
    ]
    write_project({"results/more.csv": "a\n1\n"})
    assert (status(root)["status"], status(root)["changed"]) == ("stale", ["results/more.csv"])


def test_a_report_written_elsewhere_or_moved_with_the_project_counts(
    claimtie, status, write_project, honest_files, tmp_path
):
    root = write_project(honest_files)
    claimtie("audit", root, "--out", tmp_path / "out")
    assert status(root)["status"] == "current"
    claimtie("audit", root)
    assert status(shutil.move(root, tmp_path / "moved"))["status"] == "current"


def test_an_edited_report_is_not_believed(claimtie, status, write_project, slipped_files):
    root = write_project(slipped_files)
    claimtie("audit", root)
    report = root / "EXPERIMENT_AUDIT.json"
    report.write_text(report.read_text().replace('"fail"', '"pass"'))
    assert (status(root)["status"], status(root)["overall_verdict"]) == ("stale", None)
