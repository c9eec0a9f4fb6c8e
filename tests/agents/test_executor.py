import os

import pytest

from claimtie import ClaimtieError
from claimtie.agents.executor import collect, listing

TEX = "\\documentclass{article}\\begin{document}Accuracy is 0.91.\\end{document}"


@pytest.mark.parametrize(
    ("file", "kind"),
    [
        ("a/b/fit.PY", "code"),
        ("fit.R", "other_code"),
        ("out/Scores.CSV", "results"),
        ("results/eval.yaml", "results"),
        ("prompt_results.json", "results"),
        ("tb/events.out.tfevents.17.host", "results"),
        ("mlruns/0/ab12/metrics/loss", "results"),
        ("mlruns/0/ab12/params/lr", "configs"),
        ("configs/base.yaml", "configs"),
        ("results/run1/config.json", "configs"),
        ("slurm-12.out", "logs"),
        ("EXPERIMENT_TRACKER.md", "trackers"),
        ("plan.json", "documents"),
        ("notes.txt", "documents"),
        ("self_review.json", "reviews"),
        ("chat_transcript.md", "transcripts"),
        ("figures/loss.pdf", "assets"),
        ("requirements-dev.txt", "assets"),
    ],
)
def test_files_are_sorted_by_kind(write_project, file, kind):
    assert file in getattr(collect(write_project({file: "{}", "paper.tex": TEX})), kind)


def test_a_transcript_is_known_by_its_tool_calls(write_project):
    inventory = collect(write_project({"out.json": '[{"type": "tool_use", "input": {}}]'}))
    assert (inventory.transcripts, inventory.results) == (["out.json"], [])


def test_environments_vendored_code_and_own_reports_are_skipped(write_project):
    files = ["run.py", "env/pyvenv.cfg", "env/lib/x.py", "third_party/y.py", ".claude/z.py", ".env"]
    inventory = collect(write_project(dict.fromkeys([*files, "EXPERIMENT_AUDIT.json"], "")))
    assert inventory.readable() == ["run.py"]
    assert inventory.skipped == ["env/", "third_party/"]


@pytest.mark.parametrize(
    ("files", "main"),
    [
        ({"README.md": "F1 0.9", "paper/main.tex": TEX, "paper/main.pdf": "%PDF"}, "paper/main.tex"),
        (
            {"proposal.md": "Abstract 0.5", "results/paper.md": "0.9", "results/x.md": "0.9"},
            "results/paper.md",
        ),
        ({"supplement.tex": TEX * 2, "study.tex": TEX}, "study.tex"),
        ({"README.md": "F1 is 0.91."}, "README.md"),
        ({"README.md": "Needs Python 3.11 and torch==2.1.", "run.py": ""}, None),
    ],
)
def test_the_main_manuscript_is_picked(write_project, files, main):
    assert collect(write_project(files)).manuscript == main


def test_the_choice_names_its_rival(write_project):
    assert "README.md" in collect(write_project({"README.md": "F1 0.9", "paper.tex": TEX})).manuscript_reason


def test_a_named_manuscript_must_lie_inside(write_project, tmp_path):
    (tmp_path / "other.tex").write_text(TEX)
    with pytest.raises(ClaimtieError, match="outside"):
        collect(write_project({"run.py": ""}), tmp_path / "other.tex")


def test_links_out_pipes_and_unknown_formats_are_unread(write_project, tmp_path):
    root = write_project({"run.py": "", "blob.xyz": "?"})
    (tmp_path / "private.json").write_text("{}")
    (root / "linked.json").symlink_to(tmp_path / "private.json")
    (root / "loop").symlink_to(root)
    os.mkfifo(root / "pipe.csv")
    inventory = collect(root)
    assert inventory.readable() == ["run.py"]
    assert {unread.file for unread in inventory.unread} == {"blob.xyz", "linked.json", "pipe.csv"}


def test_limits_on_depth_and_count_are_named(write_project, monkeypatch):
    deep = collect(write_project({"d/" * 45 + "x.py": "", "run.py": ""}))
    assert "40 nested folders" in deep.unread[0].reason
    monkeypatch.setattr(listing, "MAX_FILES", 2)
    many = collect(write_project(dict.fromkeys(["a.py", "b.py", "c.py"], ""), "many"))
    assert (many.code, "limit of 2 files" in many.unread[0].reason) == (["a.py", "b.py"], True)
