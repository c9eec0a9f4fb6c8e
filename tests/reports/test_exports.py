import json
import os
from pathlib import Path

import jsonschema
import pytest

from claimtie.store.hashes import hash_file


@pytest.fixture
def sarif(claimtie, write_project, slipped_files, tmp_path, monkeypatch):
    write_project({**slipped_files, "broken.json": "{"}, "my study")
    monkeypatch.chdir(tmp_path)
    claimtie("audit", "my study", "--sarif", "audit.sarif")
    return json.loads(Path("audit.sarif").read_text())


def test_sarif_places_lead_from_the_current_folder(sarif):
    result = sarif["runs"][0]["results"][0]
    assert result["level"] == "error"
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20study/paper.md"},
        "region": {"startLine": 12},
    }


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason=".ci/install fetches the schema")
def test_sarif_validates_against_the_schema(sarif):
    jsonschema.validate(sarif, json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text()))


def test_the_paper_audit_resolves_from_the_papers_folder(claimtie, write_project, slipped_files):
    slipped_files["paper/main.md"] = slipped_files.pop("paper.md")
    paper = write_project(slipped_files) / "paper"
    claimtie("audit", paper.parent)
    audit = json.loads((paper / "PAPER_CLAIM_AUDIT.json").read_text())
    assert (audit["verdict"], audit["reason_code"]) == ("FAIL", "claim_mismatch")
    inputs = ("main.md", "../results/metrics.json")
    assert audit["audited_input_hashes"] == {file: hash_file(paper / file) for file in inputs}
    assert (paper / audit["trace_path"]).exists()
    assert "review_independence" not in audit


@pytest.mark.parametrize(
    ("drop", "verdict"),
    [(None, "WARN"), ("results/metrics.json", "BLOCKED"), ("paper.md", "NOT_APPLICABLE")],
)
def test_the_paper_audit_never_passes_unreviewed(claimtie, write_project, honest_files, drop, verdict):
    honest_files.pop(drop, None)
    root = write_project(honest_files)
    claimtie("audit", root)
    assert json.loads((root / "PAPER_CLAIM_AUDIT.json").read_text())["verdict"] == verdict


@pytest.mark.parametrize(
    ("mode", "endings"),
    [("full", {"meta.json", "request.json", "response.md"}), ("meta", {"meta.json"}), ("off", set())],
)
def test_an_unanswered_attempt_is_traced(claimtie, write_project, honest_files, mode, endings):
    root = write_project(honest_files)
    claimtie("audit", root, "--reviewer", "manual", "--trace", mode)
    files = root.glob(".aris/traces/experiment-audit/*_run01/001-*")
    assert {file.name.partition(".")[2] for file in files} == endings
