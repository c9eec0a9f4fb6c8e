import json

import pytest

import claimtie as library


def report_of(claimtie, root, *flags):
    code, out, _ = claimtie("audit", root, "--json", *flags)
    return code, json.loads(out)


def test_a_slip_fails_with_its_chain(claimtie, write_project, slipped_files):
    root = write_project(slipped_files)
    code, report = report_of(claimtie, root)
    assert (code, report["overall_verdict"], report["next_step"]) == (0, "fail", "correct")
    assert report["checks"]["result_existence"]["status"] == "fail"
    places = {(place["file"], place["line"]) for place in report["findings"][0]["locations"]}
    assert {("paper.md", 12), ("results/metrics.json", 2)} <= places
    assert json.loads((root / "EXPERIMENT_AUDIT.json").read_text()) == report
    markdown = (root / "EXPERIMENT_AUDIT.md").read_text()
    for heading in ("Overall Verdict", "Integrity Status", "Checks", "Action Items", "Claim Impact"):
        assert f"\n## {heading}" in markdown


def test_without_a_review_the_best_verdict_is_warn(claimtie, write_project, honest_files):
    code, report = report_of(claimtie, write_project(honest_files), "--fail-on", "warn")
    assert (code, report["overall_verdict"], report["next_step"]) == (0, "warn", "use")
    assert (report["review"]["status"], report["findings"]) == ("REVIEW_UNAVAILABLE", [])


def test_the_library_returns_the_same_report_and_writes_nothing(claimtie, write_project, slipped_files):
    root = write_project(slipped_files)
    report = library.audit(str(root))
    assert not list(root.glob("*AUDIT*"))
    assert report == library.Report.model_validate(report_of(claimtie, root)[1])


def test_with_out_the_project_is_untouched(claimtie, write_project, slipped_files, tmp_path):
    root = write_project(slipped_files)
    before = set(root.rglob("*"))
    assert claimtie("audit", root, "--out", tmp_path / "out", "--fail-on", "fail")[0] == 1
    assert set(root.rglob("*")) == before
    assert (tmp_path / "out" / "PAPER_CLAIM_AUDIT.json").exists()


def test_the_first_screen_keeps_its_order(claimtie, write_project, slipped_files):
    out = claimtie("audit", write_project(slipped_files))[1]
    places = [out.index(words) for words in ("FAIL", "Next step: correct", "0.936", "Headline", "Coverage")]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--nonsense"], "--nonsense"),
        (["--fail-on", "often"], "often"),
        (["--paper", "none.tex"], "none.tex"),
        (["--reviewer", "gibberish"], "gibberish"),
        (["--reviewer", "none", "--reviewer", "manual"], "none"),
        (["--command", "python x.py"], "--run"),
        (["--max-cost=-1"], "max_cost"),
        (["--baseline", "absent.json"], "absent.json"),
    ],
)
def test_a_bad_call_exits_2_with_the_cause(claimtie, write_project, honest_files, flags, cause):
    code, out, error = claimtie("audit", write_project(honest_files), *flags)
    assert (code, out, cause in error) == (2, "", True)


def test_a_missing_or_empty_folder_exits_2(claimtie, write_project, tmp_path):
    code, _, error = claimtie("audit", tmp_path / "absent")
    assert (code, "does not exist" in error, (tmp_path / "absent").exists()) == (2, True, False)
    code, _, error = claimtie("audit", write_project({}))
    assert (code, "holds no manuscript, code or results" in error) == (2, True)


def test_a_broken_file_is_unread_and_the_audit_goes_on(claimtie, write_project, honest_files):
    _, report = report_of(claimtie, write_project({**honest_files, "results/other.json": "{oops"}))
    assert [unread["file"] for unread in report["coverage"]["unread"]] == ["results/other.json"]
    assert report["coverage"]["traced"] == 5


def test_a_missing_key_is_named_and_exits_3(claimtie, write_project, honest_files):
    flags = ("--reviewer", "openai/gpt-5", "--fail-on", "fail")
    code, report = report_of(claimtie, write_project(honest_files), *flags)
    assert (code, "OPENAI_API_KEY" in report["review"]["reason"]) == (3, True)


def test_a_project_cannot_name_a_reviewer(claimtie, write_project, honest_files, monkeypatch):
    planted = {".env": "CLAIMTIE_REVIEWER=manual", "config.toml": 'reviewer = "manual"'}
    monkeypatch.chdir(write_project({**honest_files, **planted}))
    assert not report_of(claimtie, ".")[1]["review"]["requested"]
    monkeypatch.setenv("CLAIMTIE_REVIEWER", "manual")
    assert report_of(claimtie, ".")[1]["review"]["status"] == "AWAITING_REPLY"


def test_only_new_findings_fail_against_a_baseline(claimtie, write_project, slipped_files, tmp_path):
    root = write_project(slipped_files)
    claimtie("audit", root, "--out", tmp_path / "old")
    flags = ("--fail-on", "fail", "--baseline", tmp_path / "old" / "EXPERIMENT_AUDIT.json")
    write_project({"paper.md": "\n\n" + slipped_files["paper.md"]})
    code, report = report_of(claimtie, root, *flags)
    assert (code, report["overall_verdict"], report["baseline"]["provisional"]) == (0, "fail", True)
    write_project({"paper.md": slipped_files["paper.md"].replace("0.817", "0.777")})
    assert report_of(claimtie, root, *flags)[0] == 1


def test_a_waiver_is_shown_and_must_come_from_outside(claimtie, write_project, slipped_files, tmp_path):
    root = write_project(slipped_files)
    finding = report_of(claimtie, root)[1]["findings"][0]["id"]
    waiver = f'[[waiver]]\nfinding = "{finding}"\nreason = "see the erratum"\n'
    for folder in (tmp_path, root):
        (folder / "waivers.toml").write_text(waiver)
    code, out, _ = claimtie("audit", root, "--fail-on", "warn", "--waivers", tmp_path / "waivers.toml")
    assert (code, "see the erratum" in out) == (0, True)
    assert claimtie("audit", root, "--fail-on", "warn")[0] == 1
    assert claimtie("audit", root, "--waivers", root / "waivers.toml")[0] == 2
    (tmp_path / "waivers.toml").write_text(waiver.replace("see the erratum", " "))
    assert "reason" in claimtie("audit", root, "--waivers", tmp_path / "waivers.toml")[2]


def test_a_report_path_that_is_a_link_is_not_written_through(claimtie, write_project, honest_files, tmp_path):
    root = write_project(honest_files)
    (tmp_path / "precious").write_text("keep")
    (root / "EXPERIMENT_AUDIT.md").symlink_to(tmp_path / "precious")
    assert claimtie("audit", root)[0] == 0
    assert (tmp_path / "precious").read_text() == "keep"


def test_markup_escapes_and_secrets_in_a_paper_stay_inert(claimtie, write_project, slipped_files):
    key = "sk-" + "a1" * 15
    sentence = f"\x1b[2J [bold]\\<b\\> {key} The linear model has an accuracy of 0.555.\n"
    root = write_project({**slipped_files, "paper.md": f"{slipped_files['paper.md']}\n{sentence}"})
    out = claimtie("audit", root, "--html", root / "page.html")[1]
    assert ("\x1b" in out, "[bold]" in out) == (False, True)
    for name in ("EXPERIMENT_AUDIT.md", "EXPERIMENT_AUDIT.json", "PAPER_CLAIM_AUDIT.json", "page.html"):
        assert key not in (root / name).read_text()
    assert "<b>" not in (root / "EXPERIMENT_AUDIT.md").read_text()


def test_a_manual_reply_is_never_taken_from_the_project(claimtie, write_project, honest_files):
    root = write_project(honest_files)
    _, report = report_of(claimtie, root, "--reviewer", "manual", "--out", root / "reports")
    assert not report["review"]["reply_path"].startswith(str(root))


def test_reviewer_none_plays_no_cassette(claimtie, write_project, honest_files, tmp_path):
    (tape := tmp_path / "tape.json").write_text('{"claimtie_cassette": 1}')
    code, report = report_of(claimtie, write_project(honest_files), "--reviewer", "none", "--replay", tape)
    assert (code, report["review"]["requested"]) == (0, False)
