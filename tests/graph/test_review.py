import json
import shutil
from pathlib import Path

import pytest

from claimtie.providers.scripted import ScriptedModel, call
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.model import ModelError, ReplayError, Traits
from tests.agents.reviewer.cases import CODE, FILES, OVERVIEW, PAPER, answer, objection, review

READ_ALL = [call("read_file", path=path) for path in FILES]
TYPED = answer(results=[objection(CODE, PAPER, discredited_files=["results/scores.json", "paper.md"])])


@pytest.fixture
def root(write_project):
    return write_project(FILES)


def reader(*answers, name="gpt-5.5"):
    return ScriptedModel([line for given in answers for line in (READ_ALL, given)], name)


def insisting(given):
    return ScriptedModel([READ_ALL, given, given])


def everything_sent(model):
    return "\n".join(message.text for message in model.requests[-1].messages)


def test_two_verified_quotes_make_a_fail(root):
    result, [finding] = review(root, model := reader(TYPED))
    assert (finding.severity, finding.check, finding.next_step, finding.origin) == (
        "fail",
        "C",
        "discard",
        "reviewer",
    )
    assert [str(place) for place in finding.locations] == ["paper.md:5", "run.py:3"]
    assert finding.taints == ["results/scores.json"]
    assert (result.status, result.independent, result.unread) == ("COMPLETE", True, [])
    assert result.rubric.total == 0.35 * 20 + 0.2 * 50 + 0.2 * 40 + 0.15 * 60 + 0.1 * 90
    assert "0.84" not in model.requests[0].messages[0].text


@pytest.mark.parametrize(
    "unproven",
    [
        objection(PAPER, CODE | {"text": '"baseline": 0.17'}),
        objection(PAPER, CODE | {"line": 13}),
        objection(PAPER, CODE | {"file": "../run.py"}),
        objection(PAPER, CODE | {"text": "0"}),
        objection(PAPER, PAPER),
        objection(CODE),
        objection(),
        objection(PAPER, absent_file="elsewhere/scores.json"),
        objection(PAPER, absent_text="Evaluate"),
        objection(PAPER, absent_text="84.0"),
    ],
)
def test_an_unproven_fail_is_asked_about_once_and_then_only_warns(root, unproven):
    model = insisting(answer(results=[unproven | {"discredited_files": ["results/scores.json"]}]))
    _, [finding] = review(root, model)
    assert (finding.severity, finding.verified, finding.next_step, finding.taints) == (
        "warn",
        False,
        "ask",
        [],
    )
    assert len(model.requests) == 3


@pytest.mark.parametrize(
    "absence", [{"absent_file": "results/baseline.csv"}, {"absent_text": "run_baseline"}]
)
def test_a_confirmed_absence_stands_for_the_second_quote(root, absence):
    assert review(root, reader(answer(results=[objection(PAPER, **absence)])))[1][0].severity == "fail"


@pytest.mark.parametrize(
    ("more", "absence"),
    [
        ({"results/baseline.unknown": b"\0run_baseline"}, {"absent_text": "run_baseline"}),
        ({"vendor/baseline.py": "x = 1"}, {"absent_file": "vendor/baseline.py"}),
        ({".cache/baseline.csv": "x\n1"}, {"absent_file": ".cache/baseline.csv"}),
    ],
)
def test_no_absence_is_confirmed_where_nobody_looked(write_project, more, absence):
    model = insisting(answer(results=[objection(PAPER, **absence)]))
    _, [finding] = review(write_project(FILES | more), model)
    assert (finding.severity, finding.verified) == ("warn", False)


def test_the_follow_up_can_mend_a_quote(root):
    model = ScriptedModel([READ_ALL, answer(results=[objection(PAPER, CODE | {"line": 13})]), TYPED])
    assert review(root, model)[1][0].severity == "fail"
    assert "it stands on line 3" in everything_sent(model)


def test_without_a_manuscript_the_codes_quote_suffices(write_project):
    root = write_project({path: text for path, text in FILES.items() if path != "paper.md"})
    assert review(root, reader(answer(results=[objection(CODE)])))[1][0].severity == "fail"


@pytest.mark.parametrize("check", ["dead_code", "scope", "method"])
def test_some_checks_stop_at_warn(root, check):
    _, [finding] = review(root, reader(answer(**{check: [objection(PAPER, CODE)]})))
    assert (finding.severity, finding.verified) == ("warn", True)


def test_a_check_that_was_not_judged_does_not_pass(root):
    undecided = answer() | {"ground_truth": {"basis": "No loader.", "judged": False, "findings": []}}
    assert review(root, reader(undecided))[0].opinions[0].checks["A"] == "warn"


def test_a_reviewer_that_read_nothing_cannot_acquit(root):
    result, _ = review(root, ScriptedModel([answer()]))
    assert (result.status, result.independent, result.opinions[0].verdict) == ("INCOMPLETE", False, "warn")
    assert {unread.file for unread in result.unread} == set(FILES)


@pytest.mark.parametrize("lines", [["I cannot help.", "No."], [ModelError("the service is down")]])
def test_a_failed_review_is_unavailable_and_traced(root, lines):
    result, findings = review(root, ScriptedModel(lines))
    assert (result.status, result.independent, findings) == ("REVIEW_UNAVAILABLE", False, [])
    assert len(result.attempts) == len(lines)


@pytest.mark.parametrize(
    ("names", "executor", "independent"),
    [
        (["gpt-5.5"], "codex", False),
        (["gpt-5.5"], None, False),
        (["home-made"], "human", False),
        (["gpt-5.5"], "human", True),
        (["gpt-5.5", "gemini-3"], None, True),
    ],
)
def test_only_another_family_acquits(root, names, executor, independent):
    result, _ = review(root, *(reader(answer(), name=name) for name in names), executor=executor)
    assert result.independent is independent
    assert ("cannot acquit" in result.reason) is not independent


def test_a_panel_shows_where_it_disagrees(root):
    strict, lenient = reader(TYPED), reader(answer(), name="gemini-3")
    result, findings = review(root, strict, lenient)
    assert [(each.check, each.statuses) for each in result.disagreements] == [
        ("C", {strict.spec: "fail", lenient.spec: "pass"})
    ]
    assert [finding.reviewer for finding in findings] == ["gpt-5.5"]


def test_a_panel_with_a_member_down_is_incomplete(root):
    result, _ = review(root, reader(answer()), "openai/gpt-5.5")
    assert (result.status, result.independent) == ("INCOMPLETE", False)
    assert "OPENAI_API_KEY" in result.reason


def test_unchanged_inputs_give_the_stored_review_and_fresh_shows_the_earlier_one(root):
    model = reader(TYPED, answer(), TYPED)
    assert not review(root, model)[0].opinions[0].stored
    again, findings = review(root, model)
    assert again.opinions[0].stored and findings and not again.earlier and len(model.requests) == 2
    for result, findings in (review(root, model, fresh=True), review(root, model)):
        assert not findings and [earlier.verdict for earlier in result.earlier] == ["fail"]
    (root / "run.py").write_text(FILES["run.py"] + "print(scores)\n")
    changed, findings = review(root, model)
    assert findings and not changed.earlier


def test_another_reviewer_does_not_hide_the_earlier_verdict(root):
    review(root, reader(TYPED))
    [earlier] = review(root, reader(answer(), name="gemini-3"))[0].earlier
    assert (earlier.model, earlier.verdict) == ("gpt-5.5", "fail")


def test_a_replay_is_the_same_from_any_folder_and_refuses_changed_inputs(root, tmp_path, monkeypatch):
    cassette = tmp_path / "review.json"
    _, live = review(root, reader(TYPED), record=cassette)
    moved = shutil.copytree(root, tmp_path / "moved")
    (moved / "run.py").write_bytes(FILES["run.py"].replace("\n", "\r\n").encode())
    result, findings = review(moved, replay=cassette)
    assert findings == live and result.source == "replay" and result.provisional
    monkeypatch.setenv("CLAIMTIE_PINNED", result.opinions[0].source_hash)
    assert not review(moved, replay=cassette)[0].provisional
    (moved / "paper.md").write_text(FILES["paper.md"].replace("0.84", "0.94"))
    with pytest.raises(ReplayError, match="changed"):
        review(moved, replay=cassette)


def test_the_reviewer_sees_no_secret_link_setting_or_earlier_review(write_project, tmp_path):
    hidden = ["AGENTS.md", "CLAUDE.md", ".claude/settings.json", "EXPERIMENT_AUDIT.md", "review.json", ".env"]
    root = write_project(
        FILES | dict.fromkeys(hidden, "PRIVATE") | {"keys.py": 'api_key = "PRIVATE0123456789abc"'}
    )
    (tmp_path / "outside.py").write_text("PRIVATE")
    (root / "link.py").symlink_to(tmp_path / "outside.py")
    paths = [*hidden, "keys.py", "link.py", "../outside.py", str(tmp_path / "outside.py")]
    calls = [
        *(call("read_file", path=path) for path in paths),
        call("search", text="riva"),
        call("list_files"),
    ]
    review(root, model := ScriptedModel([calls, answer()]))
    assert "PRIVATE" not in everything_sent(model) and 'api_key = "[masked]"' in everything_sent(model)


def test_the_statistic_tool_computes_over_stored_values(write_project):
    root = write_project(
        FILES | {f"results/seed{n}.json": json.dumps({"test": {"f1": n, "loss": 9}}) for n in (1, 2, 6)}
    )
    review(
        root, model := ScriptedModel([[call("statistic", pattern="results/seed*", key="test f1")], answer()])
    )
    computed = json.loads(model.requests[-1].messages[-1].text)
    assert (computed["count"], computed["mean"], computed["maximum"]) == (3, 3, 6)


def test_a_model_without_tools_gets_the_files_and_one_question_at_a_time(root):
    no = {"evidence": CODE, "reasoning": "Fine.", "answer": "no"}
    yes = {"evidence": CODE, "paper": PAPER, "reasoning": "Typed.", "answer": "yes"}
    model = ScriptedModel([no, no, yes, "?", "?", no, no, OVERVIEW], traits=Traits(tools="none"))
    result, [finding] = review(root, model)
    assert (finding.check, finding.severity) == ("C", "fail")
    assert result.status == "INCOMPLETE" and set(result.opinions[0].checks) == set("ABCEG")
    assert all("3: scores = " in request.messages[0].text for request in model.requests)


@pytest.mark.parametrize(
    ("model", "status"),
    [("gpt-5.5", "COMPLETE"), ("claude-opus-5", "REVIEW_UNAVAILABLE"), ("x", "REVIEW_UNAVAILABLE")],
)
def test_manual_pauses_and_goes_on(root, model, status):
    waiting, _ = review(root, "manual")
    assert waiting.status == "AWAITING_REPLY" and root not in Path(waiting.reply_path).parents
    assert "save(scores)" in Path(waiting.request_path).read_text()
    Path(waiting.reply_path).write_text(f"Reviewer-Model: {model}\n{json.dumps(TYPED)}")
    result, [finding] = review(root, "manual")
    assert (result.status, result.source, result.provisional, finding.severity) == (
        status,
        "manual",
        True,
        "fail",
    )


def test_a_reply_saved_empty_with_a_byte_order_mark_is_still_awaited(root):
    Path(review(root, "manual")[0].reply_path).write_text("", encoding="utf-8-sig")
    assert review(root, "manual")[0].status == "AWAITING_REPLY"


def test_a_manual_follow_up_is_offered_and_not_waited_for(root):
    reply = json.dumps(answer(results=[objection(PAPER, CODE | {"line": 13})]))
    Path(review(root, "manual")[0].reply_path).write_text(f"Reviewer-Model: gpt-5.5\n{reply}")
    result, [finding] = review(root, "manual")
    assert (result.status, finding.verified) == ("COMPLETE", False)
    assert ".request.md" in result.notices[0]


@pytest.mark.parametrize("reviewers", [["gpt-5.5"], ["openai/"], ["none", "manual"], ["codex/--oss"]])
def test_a_bad_spec_is_a_bad_call(root, reviewers):
    with pytest.raises(ClaimtieError):
        review(root, *reviewers)


def test_a_recorded_panel_replays_those_who_answered(root, tmp_path):
    review(
        root,
        reader(TYPED),
        "openai/gpt-5.5",
        reader(answer(), name="gemini-3"),
        record=tmp_path / "panel.json",
    )
    result, _ = review(root, replay=tmp_path / "panel.json")
    assert [opinion.model for opinion in result.opinions] == ["gpt-5.5", "gemini-3"]


def test_a_bundle_that_the_code_does_not_fit_in_cannot_acquit(write_project):
    root = write_project(FILES | {"model.py": "".join(f"weight_{n} = {n}\n" for n in range(3000))})
    small = Traits(tools="none", by_hand=True, max_chars=20_000)
    result, _ = review(root, ScriptedModel([answer()], traits=small))
    assert (result.status, result.independent) == ("INCOMPLETE", False)
    assert [unread.file for unread in result.unread] == ["model.py"]
