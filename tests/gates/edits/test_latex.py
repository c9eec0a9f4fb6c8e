import pytest

from claimtie.gates.edits import latex
from claimtie.gates.edits.draft import Draft
from claimtie.graph.heal import run_heal
from claimtie.schema.heal import HealOptions

MARK = r"\mbox{ [unverified]}"
MAIN = r"""\documentclass{article}
\newcommand{\fone}{@f1@}
\newcommand{\recall}{71.35}
\begin{document}
\include{parts/results}
\end{document}
"""
RESULTS = r"""\section{Results}
The forest has an F1 of \fone.
It reaches a recall of \recall\%@.
It reaches a precision of $64.27 \pm 0.31@$.
It achieves a speedup of 3.47$\times@$.

\begin{tabular}{lrrr}
Model & Accuracy & F1 & Kappa \\ \hline
Linear & 0.842 & 0.817 & 0.611@ \\
Forest & \textbf{0.913} & \fone & \textbf{0.734@} \\
\end{tabular}
"""


@pytest.fixture
def files(honest_files):
    return {
        "main.tex": MAIN.replace("@f1@", "0.936"),
        "parts/results.tex": RESULTS.replace("@", ""),
        "results/metrics.json": honest_files["results/metrics.json"],
    }


def assert_healed(root):
    assert (root / "main.tex").read_text() == MAIN.replace("@f1@", "0.896")
    assert (root / "parts/results.tex").read_text() == RESULTS.replace("@", MARK)


@pytest.mark.needs("bwrap", "pdflatex")
def test_macros_maths_and_cells_are_healed_and_compile(write_project, files):
    root = write_project(files)
    assert run_heal(root, HealOptions(apply=True)).latex == "compiles with pdflatex in the sandbox"
    assert_healed(root)
    assert not [*root.rglob("*.aux"), *root.rglob("*.log")]
    assert run_heal(root, HealOptions()).edits == []


def test_without_pdflatex_the_report_says_so(write_project, files, monkeypatch):
    monkeypatch.setattr(latex.shutil, "which", lambda program: None)
    root = write_project(files)
    assert "not compiled, since pdflatex is not installed" in run_heal(root, HealOptions(apply=True)).latex
    assert_healed(root)


@pytest.mark.needs("bwrap", "pdflatex")
def test_only_new_errors_count_against_an_edit(read_project, files):
    old = files["parts/results.tex"] + r"\oldmistake"
    original = Draft(read_project({**files, "parts/results.tex": old}))
    compiler = latex.Compiler(original)

    def objection(text):
        return compiler.objection(Draft(original.project, {"parts/results.tex": text}))

    assert objection(f"{old} more") is None
    assert "Missing $ inserted" in objection(f"{old} a_b")
    assert "braces" in objection(f"{old} {{")
    assert "beyond the 1 that it had before" in compiler.statement


@pytest.mark.needs("bwrap", "pdflatex")
def test_the_paper_gets_no_shell_and_no_file_outside_its_folder(read_project, files, tmp_path):
    (outside := tmp_path / "outside.tex").write_text("private")
    probe = rf"\ifnum\pdfshellescape>0 \shell\fi \IfFileExists{{{outside}}}{{\leak}}{{}}"
    original = Draft(read_project(files))
    edited = Draft(original.project, {"parts/results.tex": files["parts/results.tex"] + probe})
    compiler = latex.Compiler(original)
    assert compiler.objection(edited) is None
    assert compiler.statement == "compiles with pdflatex in the sandbox"
