"""A real model's recorded runs, on inputs that are generated here."""

import csv
import json
from pathlib import Path

import pytest

from benchmarks.ixpe import synthetic
from benchmarks.research import plant, replay
from claimtie.providers.scripted import ScriptedModel, call
from claimtie.readers.request import read_request

pytestmark = pytest.mark.needs("bwrap")


def test_the_recorded_cygx1_run_replays_passes_the_audit_and_takes_no_invention(tmp_path, claimtie):
    request, result = replay("strong_cygx1", tmp_path)
    assert (result.status, result.source) == ("COMPLETE", "replay")
    assert [answer.quantity for answer in result.answers if answer.value][:14] == request.quantities
    assert "The events of 01002901 are simulated." in result.warnings
    code, out, _ = claimtie("audit", tmp_path / "out", "--fail-on", "warn", "--json")
    assert (code, {claim["status"] for claim in json.loads(out)["claims"] if claim["headline"]}) == (
        0,
        {"MATCH"},
    )
    draft = result.draft.model_copy(update={"answers": result.answers[2:4]})
    draft.sections = [
        section.model_copy(update={"tables": [], "paragraphs": []}) for section in draft.sections
    ]
    outcomes = plant(draft, request, tmp_path / "out")
    kinds = ["new number", "wrong label", "false citation", "swapped figure"]
    assert {kind: all(refused) for kind, refused in outcomes.items()} == dict.fromkeys(kinds, True)


def test_the_same_graph_answers_a_question_about_a_csv_file(tmp_path):
    _, result = replay("strong_iris", tmp_path)
    assert result.status == "COMPLETE"
    assert "-0.204" in (tmp_path / "out" / "report.md").read_text()


def test_a_small_local_analyst_gets_no_number_into_a_report(tmp_path):
    request, result = replay("local_short", tmp_path)
    assert (result.status, result.source) == ("BLOCKED", "replay")
    assert {answer.quantity: answer.value for answer in result.answers} == dict.fromkeys(
        request.quantities, ""
    )
    assert (tmp_path / "out" / "incomplete.md").read_text().count("not measured") == len(request.quantities)


def test_the_ready_request_wants_each_published_quantity():
    _, request = read_request("cygx1")
    with Path(request.inputs["published"]).open() as file:
        published = [f"{row['quantity']}, {row['source']}, {row['band']}" for row in csv.DictReader(file)]
    assert (published, len(published)) == (request.quantities, 14)


def test_bad_observations_give_their_causes_and_no_number(tmp_path, claimtie, monkeypatch):
    first, second, responses = synthetic.write_all(tmp_path)
    events = next(second.iterdir())
    events.write_bytes(events.read_bytes()[:100_000])
    (tmp_path / "empty").mkdir()
    usual = {"observation": first.name, "responses": "responses", "out": "a.npz", "radius_arcsec": 80}
    usual |= {"ra_deg": synthetic.RA, "dec_deg": synthetic.DEC}
    faults = [{"observation": second.name}, {"responses": "empty"}, {"dec_deg": 30}]
    guess = {
        "title": "PD",
        "answers": [{"quantity": "PD, 01002901, 2-8 keV", "value": "4.01 %"}],
        "sections": [],
    }
    model = ScriptedModel(
        [[call("ixpe_select_events", **usual | fault) for fault in faults], {"notes": ""}, guess]
    )
    data = [f"--data={path}" for path in (first, second, responses, tmp_path / "empty")]
    monkeypatch.setenv("CLAIMTIE_HEASARC_URL", "unused")
    flags = ["--analyst", model.spec, "--out", tmp_path / "out", "--max-drafts", "1", "--json"]
    code, out, _ = claimtie("research", "cygx1", *data, *flags)
    result = json.loads(out)
    assert (code, {answer["value"] for answer in result["answers"]}) == (1, {""})
    causes = ["is truncated", "missing response", "empty region"]
    assert [cause in failure for cause, failure in zip(causes, result["failures"], strict=True)] == [True] * 3
