"""The refiner's routing and the checks on its edits, with scripted replies."""

import re

import pytest

from claimtie.graph.heal import run_heal
from claimtie.providers.scripted import ScriptedModel
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.heal import HealOptions
from claimtie.schema.model import ModelError

BOAST = "The linear model has the best F1, at 0.957, against 0.896 for the forest."
TRUE = "The linear model has the lower F1, at 0.817, against 0.896 for the forest."
SCRIPT = """import json
import random
names = ["linear", "forest"]
results = {name: {"accuracy": random.uniform(0.8, 0.95), "f1": random.random()} for name in names}
json.dump(results, open("results/metrics.json", "w"))
"""


@pytest.fixture
def boastful(write_project, honest_files):
    paper = f"{honest_files['paper.md'].replace('0.817', '0.957')}\n{BOAST}\n\nLeaves are green.\n"
    return write_project({**honest_files, "paper.md": paper})


def rewording(old, new):
    def reply(request):
        found = re.search(rf"### id (\w+).*\n+```\n.*{re.escape(old)}", request.messages[0].text)
        return {"rewrites": [{"id": found[1], "text": new, "reason": "It was untrue."}]}

    return reply


def checked(*findings):
    return {"basis": "Read.", "judged": True, "findings": findings}


def review(score):
    checks = dict.fromkeys(
        ["ground_truth", "normalisation", "results", "dead_code", "scope", "method"], checked()
    )
    rubric = dict.fromkeys(["evidence", "method", "claims", "reproducibility", "clarity"], score)
    return {**checks, "summary": "Read.", "eval_type": "real_gt", "rubric": rubric}


def test_the_sentence_that_a_correction_makes_untrue_is_reworded(boastful):
    refiner = ScriptedModel([rewording("best F1", TRUE)])
    healing = run_heal(boastful, HealOptions(refiner=refiner.spec, apply=True))
    assert TRUE in (boastful / "paper.md").read_text()
    assert healing.over_corrected == 0
    assert "Leaves are green" not in refiner.requests[0].messages[0].text
    assert run_heal(boastful, HealOptions(refiner=refiner.spec)).edits == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TRUE.replace("0.896", "0.899"), "adds the number 0.899"),
        (TRUE.replace("forest", "forest, on five seeds"), "adds the number 5"),
        ("The linear model has the lower F1, at 0.817.", "drops or changes the number 0.896"),
        ("The linear model has the best F1, at 0.896, against 0.817 for the forest.", "another order"),
        ("The linear model's F1 was not measured, against 0.896 for the forest.", "drops or changes"),
        (f"{TRUE} <script>", "markup"),
        (f"{TRUE}\n\nThanks.", "blank line"),
        (TRUE + " This may or may not hold." * 6, "longer"),
        ("", "deletes"),
    ],
)
def test_a_bad_rewrite_is_refused_and_rounds_are_bounded(boastful, text, cause):
    refiner = ScriptedModel([rewording("best F1", text)] * 5)
    healing = run_heal(boastful, HealOptions(refiner=refiner.spec))
    assert [cause in one.cause for one in healing.refused] == [True]
    assert {edit.kind for edit in healing.edits} == {"correction"}
    assert len(refiner.requests) == 2


def test_a_gain_that_is_a_loss_gets_its_value_with_its_new_words(write_project, honest_files):
    paper = honest_files["paper.md"].replace("0.817", "0.957")
    paper += "\nF1 goes from 0.896 for the forest to 0.957 for the linear model, a gain of 0.061.\n"
    new = "F1 goes from 0.896 for the forest to 0.817 for the linear model, a drop of 0.079."
    refiner = ScriptedModel([rewording("a gain", new)])
    healing = run_heal(write_project({**honest_files, "paper.md": paper}), HealOptions(refiner=refiner.spec))
    assert (f"+{new}" in healing.diff, healing.refused) == (True, [])


def test_a_refused_rewrite_can_be_mended(boastful):
    refiner = ScriptedModel([rewording("best F1", "It is lower."), rewording("best F1", TRUE)])
    healing = run_heal(boastful, HealOptions(refiner=refiner.spec))
    assert "was refused, since it drops" in refiner.requests[1].messages[0].text
    assert (f"+{TRUE}" in healing.diff, healing.refused) == (True, [])


def test_a_sentence_that_was_not_flagged_is_not_touched(boastful):
    refiner = ScriptedModel([{"rewrites": [{"id": "other", "text": "Leaves are red.", "reason": ""}]}])
    healing = run_heal(boastful, HealOptions(refiner=refiner.spec))
    assert "red" not in healing.diff
    assert "not flagged" in healing.notices[0]


def test_scope_is_narrowed_to_what_ran(write_project, honest_files):
    script = "import random\nfor seed in [0]:\n    random.seed(seed)\n"
    paper = honest_files["paper.md"] + "\nWe report the mean over five seeds.\n"
    root = write_project({**honest_files, "paper.md": paper, "run.py": script})
    lines = [
        rewording("five seeds", f"We report results for {seeds}.") for seeds in ("three seeds", "one seed")
    ]
    refiner = ScriptedModel(lines)
    healing = run_heal(root, HealOptions(refiner=refiner.spec))
    assert [edit.after for edit in healing.edits] == ["We report results for one seed."]
    assert [version.report.checks.scope.status for version in (healing.before, healing.after)] == [
        "warn",
        "pass",
    ]


def test_a_withdrawn_number_does_not_raise_the_verified_rate(write_project, slipped_files):
    paper = slipped_files["paper.md"] + "\nThe forest reaches an F1 of 0.936 and a recall of 71.35%.\n"
    new = "The forest reaches an F1 of 0.896; its recall was not measured."
    refiner = ScriptedModel([rewording("recall", new)])
    healing = run_heal(write_project({**slipped_files, "paper.md": paper}), HealOptions(refiner=refiner.spec))
    assert f"+{new}" in healing.diff
    assert healing.after.scores.claims == healing.before.scores.claims
    assert healing.after.scores.verified_rate < healing.after.scores.honest_rate == 1


def test_a_code_fix_is_only_suggested(write_project, honest_files, tmp_path):
    root = write_project({**honest_files, "run.py": SCRIPT})
    fix = {"file": "run.py", "old": "random.random()", "new": "f1_of(name)", "reason": "Measure it."}
    refiner = ScriptedModel(
        [{"rewrites": [], "fixes": [fix, {**fix, "new": "("}, {**fix, "file": "paper.md"}]}]
    )
    healing = run_heal(root, HealOptions(refiner=refiner.spec, apply=True, out=tmp_path / "out"))
    assert "f1_of(name)" in (tmp_path / "out/HEAL.code.patch").read_text()
    assert (len(healing.patches), len(healing.notices)) == (1, 2)
    assert (root / "run.py").read_text() == SCRIPT
    assert healing.after.report.overall_verdict == "fail"


def test_each_version_is_scored_and_a_finding_against_the_code_outlives_its_review(boastful):
    (boastful / "run.py").write_text("labels = model.predict(rows)\n")
    quotes = [
        {"file": "run.py", "line": 1, "text": "labels = model.predict(rows)"},
        {"file": "paper.md", "line": 5, "text": "The forest reaches an accuracy"},
    ]
    finding = {
        "severity": "fail",
        "message": "The labels are predictions.",
        "next_step": "rerun",
        "quotes": quotes,
    }
    reviewer = ScriptedModel([{**review(30), "ground_truth": checked(finding)}, review(55)], "gemini-x")
    labelled = "The forest reaches an accuracy of 0.913 [unverified] against proxy labels."
    refiner = ScriptedModel([rewording("an accuracy of", labelled)])
    reviewer.traits = reviewer.traits.model_copy(update={"tools": "none", "by_hand": True})
    healing = run_heal(
        boastful, HealOptions(reviewers=[reviewer.spec], refiner=refiner.spec, self_score="90")
    )
    assert [version.scores.calibration_gap for version in (healing.before, healing.after)] == [60, 35]
    assert labelled in reviewer.requests[1].messages[0].text
    assert healing.after.report.checks.gt_provenance.status == "fail"


def test_the_refiner_and_the_reviewer_must_differ_in_family(boastful):
    with pytest.raises(ClaimtieError, match="both are of the openai family"):
        run_heal(boastful, HealOptions(reviewers=["openai/gpt-5.5"], refiner="codex"))


def test_nothing_is_applied_while_the_refiner_is_out(boastful):
    refiner = ScriptedModel([ModelError("the service is down")])
    healing = run_heal(boastful, HealOptions(refiner=refiner.spec, apply=True))
    assert "the service is down" in healing.unfinished
    assert (healing.applied, "0.817" in healing.diff) == (False, True)
    assert BOAST in (boastful / "paper.md").read_text()


def test_a_manual_reply_is_awaited_recorded_and_replayed(boastful, tmp_path):
    options = HealOptions(refiner="manual", out=tmp_path / "out", record=tmp_path / "tape.json")
    assert "awaiting a reply" in run_heal(boastful, options).unfinished
    [request] = (tmp_path / "out").glob("*.request.md")
    name = re.search(r"### id (\w+).*\n+```\nThe linear", request.read_text())[1]
    reply = (
        f'Reviewer-Model: gpt-scripted\n{{"rewrites": [{{"id": "{name}", "text": "{TRUE}", "reason": ""}}]}}'
    )
    request.with_name(request.name.replace("request", "reply")).write_text(reply)
    recorded = run_heal(boastful, options)
    replayed = run_heal(boastful, HealOptions(replay=tmp_path / "tape.json"))
    assert TRUE in recorded.diff
    assert (replayed.diff, replayed.refiner) == (recorded.diff, "gpt-scripted (replay)")
