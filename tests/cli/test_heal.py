import json
import subprocess

import docx
import pytest

from claimtie.graph.heal import steps

TYPED = """import json
results = {"linear": {"accuracy": 0.8421, "f1": 0.8169}, "forest": {"accuracy": 0.9132, "f1": 0.8957}}
json.dump(results, open("results/metrics.json", "w"))
"""


@pytest.fixture
def heal(claimtie):
    def call(root, *flags):
        code, out, err = claimtie("heal", root, "--json", *flags)
        assert code == 0, err
        return json.loads(out)

    return call


def files_of(root):
    return {
        path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()
    }


def test_by_default_the_diff_is_printed_and_nothing_is_written(claimtie, write_project, slipped_files):
    root = write_project(slipped_files)
    before = files_of(root)
    code, out, _ = claimtie("heal", root)
    assert code == 0
    assert "-| Forest | 0.913 | 0.936 |\n+| Forest | 0.913 | 0.896 |" in out
    assert "forest.f1" in out
    assert files_of(root) == before


def test_an_honest_paper_is_left_alone(heal, write_project, honest_files):
    root = write_project(honest_files)
    healing = heal(root, "--apply")
    assert (healing["diff"], healing["edits"], healing["applied"]) == ("", [], False)
    assert files_of(root).keys() == honest_files.keys()


@pytest.mark.needs("git")
def test_the_saved_diff_applies(heal, write_project, slipped_files, honest_files, tmp_path):
    root = write_project({**slipped_files, "paper.md": slipped_files["paper.md"].rstrip()})
    heal(root, "--out", out := tmp_path / "out")
    assert files_of(out).keys() == {"HEAL.diff", "HEAL.json", "HEAL.md", "HEAL.html"}
    assert "Honest-claim rate" in (out / "HEAL.html").read_text()
    subprocess.run(["git", "apply", out / "HEAL.diff"], cwd=root, check=True)
    assert (root / "paper.md").read_text() == honest_files["paper.md"].rstrip()


@pytest.mark.parametrize(
    ("mark", "encoding", "line_end"),
    [
        (b"", "utf-8", "\n"),
        (b"\xef\xbb\xbf", "utf-8", "\r\n"),
        (b"\xfe\xff", "utf-16-be", "\r\n"),
        (b"\xff\xfe", "utf-16-le", "\n"),
        (b"", "cp1252", "\r"),
    ],
)
def test_apply_changes_only_the_digits_and_keeps_a_backup(
    heal, write_project, slipped_files, honest_files, mark, encoding, line_end
):
    def saved(files):
        return mark + f"{files['paper.md']}\nThe café is naïve.\n".replace("\n", line_end).encode(encoding)

    root = write_project({**slipped_files, "paper.md": saved(slipped_files)})
    [backup] = heal(root, "--apply")["backups"]
    assert (root / "paper.md").read_bytes() == saved(honest_files)
    assert (root / backup).read_bytes() == saved(slipped_files)


def test_apply_refuses_a_paper_that_changed_meanwhile(claimtie, write_project, slipped_files, monkeypatch):
    root, audit_edited = write_project(slipped_files), steps.audit_edited

    def while_the_author_types(*arguments):
        (root / "paper.md").write_text(slipped_files["paper.md"] + "\nA new thought.\n")
        return audit_edited(*arguments)

    monkeypatch.setattr(steps, "audit_edited", while_the_author_types)
    code, _, err = claimtie("heal", root, "--apply")
    assert (code, "changed since the audit" in err) == (2, True)
    assert (root / "paper.md").read_text().endswith("A new thought.\n")


def test_a_correction_reaches_repeats_and_derived_numbers(heal, write_project, slipped_files):
    prose = "\nThe forest has an F1 of {}%. It improves on the linear model's F1 by {} points.\n"
    root = write_project(
        {**slipped_files, "paper.md": slipped_files["paper.md"] + prose.format("93.6", "11.9")}
    )
    healing = heal(root, "--apply")
    assert (root / "paper.md").read_text().endswith(prose.format("89.6", "7.9"))
    assert healing["after"]["scores"]["verified_rate"] == 1
    assert healing["over_correction_rate"] == 0


def test_a_gain_that_turns_into_a_loss_is_marked_and_not_written(heal, write_project, honest_files):
    paper = honest_files["paper.md"].replace("0.817", "0.957")
    paper += "\nF1 goes from 0.896 for the forest to 0.957 for the linear model, a gain of 0.061.\n"
    root = write_project({**honest_files, "paper.md": paper})
    heal(root, "--apply")
    healed = (root / "paper.md").read_text()
    assert "| 0.817 |" in healed
    assert "a gain of 0.061 [unverified]." in healed


def test_a_true_number_does_not_follow_a_wrong_cell_with_its_digits(heal, write_project, honest_files):
    sentence = "\nIts F1 is 0.896.\n"
    paper = honest_files["paper.md"].replace("0.817", "0.896") + sentence
    root = write_project({**honest_files, "paper.md": paper})
    heal(root, "--apply")
    assert (root / "paper.md").read_text() == honest_files["paper.md"] + sentence


def test_a_tainted_file_corrects_nothing(heal, write_project, slipped_files):
    root = write_project({**slipped_files, "run.py": TYPED})
    healing = heal(root, "--apply")
    assert {edit["kind"] for edit in healing["edits"]} == {"mark"}
    assert "0.936 [unverified]" in (root / "paper.md").read_text()
    assert healing["after"]["report"]["overall_verdict"] == "fail"
    assert (healing["after"]["scores"]["honest_rate"], healing["after"]["scores"]["verified_rate"]) == (1, 0)


def test_a_weak_match_corrects_nothing(heal, write_project, honest_files):
    paper = "# Results\n\n| Model | Easy | Hard | Average |\n|---|---|---|---|\n"
    paper += "| Forest | 0.913 | 0.851 | 0.940 |\n"
    root = write_project(
        {"paper.md": paper, "results/metrics.json": '{"forest": {"easy": 0.913, "hard": 0.851}}'}
    )
    healing = heal(root)
    assert [one["cause"] for one in healing["refused"]] == ["the match is weak"]
    assert [edit["after"] for edit in healing["edits"]] == ["0.940 [unverified]"]


@pytest.mark.parametrize(
    ("written", "marked"),
    [
        ("71.35%", "71.35% [unverified]"),
        ("**71.35**%", "**71.35**% [unverified]"),
        ("71.35 ± 0.42", "71.35 ± 0.42 [unverified]"),
        (r"$71.35\%$", r"$71.35\%\text{ [unverified]}$"),
        ("71.35%(all leaves)", "71.35% [unverified] (all leaves)"),
    ],
)
def test_an_unsupported_number_gets_one_mark_once(heal, write_project, honest_files, written, marked):
    sentence = "\nThe forest reaches a recall of {} on the test set.\n"
    root = write_project({**honest_files, "paper.md": honest_files["paper.md"] + sentence.format(written)})
    first = heal(root, "--apply")
    assert (root / "paper.md").read_text() == honest_files["paper.md"] + sentence.format(marked)
    assert first["after"]["scores"]["honest_rate"] == 1
    assert first["after"]["scores"]["verified_rate"] == first["before"]["scores"]["verified_rate"] < 1
    assert heal(root, "--apply")["edits"] == []


def test_a_word_file_gets_a_list_of_changes(claimtie, heal, write_project, honest_files):
    root = write_project({"results/metrics.json": honest_files["results/metrics.json"]})
    document = docx.Document()
    document.add_heading("Results")
    rows = [["Model", "Accuracy", "F1"], ["Linear", "0.842", "0.817"], ["Forest", "0.913", "0.936"]]
    for row, texts in zip(document.add_table(3, 3).rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.save(root / "paper.docx")
    before = files_of(root)
    healing = heal(root)
    assert [(edit["before"], edit["after"]) for edit in healing["edits"]] == [("0.936", "0.896")]
    assert (healing["diff"], healing["after"]) == ("", None)
    assert claimtie("heal", root, "--apply")[0] == 2
    assert files_of(root) == before


def test_a_project_without_a_paper_is_a_bad_call(claimtie, write_project):
    code, _, err = claimtie("heal", write_project({"results/metrics.json": '{"f1": 0.5}'}))
    assert (code, "no manuscript to heal" in err) == (2, True)
