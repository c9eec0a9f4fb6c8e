import subprocess

import pytest
from markdown_it import MarkdownIt

from claimtie.reports.research import Document, latex, markdown
from claimtie.schema.research import Answer, Draft, Paper

HOSTILE = r"# <b>x</b> | [a](b) \input{secret} 5% & $y_1$ ~ ± 2° χ² ≈"
TABLE = {"caption": HOSTILE, "header": ["[a]", "b"], "rows": [["[1]", HOSTILE]]}
DOCUMENT = Document(
    Draft(
        title=HOSTILE,
        answers=[Answer(quantity="mass", value="4 kg"), Answer(quantity="age", reason="no column")],
        sections=[
            {"heading": "S", "paragraphs": [HOSTILE, "It is 3 [@old, Table 1] there."], "tables": [TABLE]}
        ],
    ),
    papers={"old": Paper(citation="Old & Older 1999")},
    provisional={"4 kg"},
    warnings=["Simulated."],
    failures=["```\n<script>"],
    closing="Checked.",
)


def test_markdown_keeps_text_as_text_and_marks_what_is_unsure():
    text = markdown(DOCUMENT)
    page = MarkdownIt().enable("table").render(text)
    assert not [tag for tag in ("<b>", "<a ", "<script>") if tag in page]
    assert (page.count("<h1>"), page.count("<td>")) == (1, 6)
    assert "| mass | 4 kg (provisional) |\n| age | not measured: no column |" in text
    assert "It is 3 [@old, Table 1, not checked] there." in text


def test_latex_keeps_text_as_text():
    text = latex(DOCUMENT)
    assert r"\input" not in text
    assert r"\cite[Table 1, not checked]{old}" in text


@pytest.mark.needs("pdflatex")
def test_latex_compiles(tmp_path):
    (tmp_path / "report.tex").write_text(latex(DOCUMENT), encoding="utf-8")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "report"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
