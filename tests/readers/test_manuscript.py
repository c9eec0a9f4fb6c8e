import io
import zipfile

import docx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from claimtie.readers.folder import Folder
from claimtie.readers.manuscript import read_manuscript
from claimtie.schema.errors import UnreadableError


def numbers(manuscript):
    return [number for passage in manuscript.passages() for number in passage.numbers]


def printed(manuscript):
    return [number.text for number in numbers(manuscript)]


def grid(table):
    return [[cell.text for cell in row] for row in table.rows]


def test_a_macro_is_placed_where_used_and_edited_where_defined(paper):
    macros = "% made by hand\n\\newcommand{\\acc}{85.2}\n\\def\\pct#1{#1\\%}"
    main = "\\input{sub/macros}\n\\begin{document}\nWe reach\n\\pct{\\acc}.\n\\end{document} 7"
    manuscript = paper({"p/main.tex": main, "p/sub/macros.tex": macros})
    [number] = numbers(manuscript)
    assert (number.file, number.line, number.unit) == ("p/main.tex", 4, "%")
    assert (number.span.file, macros[number.span.start : number.span.end]) == ("p/sub/macros.tex", "85.2")
    assert manuscript.files == ["p/main.tex", "p/sub/macros.tex"]


@pytest.mark.parametrize("name", ["main.tex", "main.md"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_lines_and_spans_hold_however_it_is_saved(write_project, name, encoding):
    text = "Café results.\r\n\r\nIt gets  0.91 and\r\n   $1{,}000$ or $2\\times10^{-3}$.\r\n"
    folder = Folder(write_project({name: text.encode(encoding)}))
    found = numbers(read_manuscript(folder, name))
    assert [number.line for number in found] == [3, 4, 4]
    assert [folder.text(name)[n.span.start : n.span.end] for n in found] == [
        "0.91",
        "1{,}000",
        "2\\times10^{-3}",
    ]


def test_layout_and_hidden_text_hold_no_numbers(paper):
    manuscript = paper(
        {
            "main.tex": r"""\newif\ifdraft \draftfalse
\vspace{-2mm}\includegraphics[width=0.5\textwidth]{f1.png}\label{fig:3} \vskip -0.1in
\url{http://x.org/5%20} \citep[p.~4]{smith2020} % 17
\iffalse 18 \fi \ifdraft 19 \else 0.5 \fi \setlength{\tabcolsep}{3pt}
\begin{verbatim} 20 \end{verbatim}
See \texttt{results/run\_1.json} for \SI{3.5}{\milli\second} and \numrange{1}{2}.
\begin{thebibliography}{9}\bibitem{a} Vol. 21 \end{thebibliography}"""
        }
    )
    assert printed(manuscript) == ["0.5", "3.5", "1", "2"]
    assert "results/run_1.json for 3.5 ms" in manuscript.sentences[-1].text


def test_a_percent_sign_left_unescaped_in_a_sentence_starts_no_comment(paper):
    assert printed(paper({"m.tex": "Up 12.8% from 0.9 before.\nAlso 0.5% was 0.4\n"})) == [
        "12.8",
        "0.9",
        "0.5",
    ]


def test_latex_sections_and_merged_cells(paper):
    manuscript = paper(
        {
            "main.tex": r"""\begin{abstract}Good, e.g. Ours. See Table~\ref{t}.\end{abstract}
\section{Results}\begin{table}[h]\resizebox{0.9\linewidth}{!}{\begin{tabular}{l*{2}{p{2cm}}}\toprule
\multirow{2}{*}{Method} & \multicolumn{2}{c}{Test} \\ \cmidrule(lr){2-3}
 & \makecell{Top\\acc} & F1 \\[2pt] \midrule
Ours & \textbf{1.5} & $2.5_{\pm 0.1}$ \\ \bottomrule
\end{tabular}}\caption{Main.}\label{t}\end{table}"""
        }
    )
    [table] = manuscript.tables
    assert grid(table) == [
        ["Method", "Test", "Test"],
        ["Method", "Top acc", "F1"],
        ["Ours", "1.5", "2.5_± 0.1"],
    ]
    assert (table.header_rows, table.caption, table.label, table.section) == (2, "Main.", "t", ("Results",))
    assert [(s.section, s.refs) for s in manuscript.sentences[:2]] == [
        (("Abstract",), ()),
        (("Abstract",), ("t",)),
    ]


def test_inputs_that_cycle_or_lead_outside(write_project, tmp_path):
    (tmp_path / "secret.tex").write_text("99")
    folder = Folder(
        write_project({"a.tex": r"1 \input{b}\input{../secret}\input{gone}", "b.tex": r"2 \input{a}\input b"})
    )
    assert printed(read_manuscript(folder, "a.tex")) == ["1", "2"]
    assert "out of the project" in folder.unread["../secret.tex"].reason
    assert "gone.tex" in folder.unread


@pytest.mark.parametrize(
    "source",
    [
        r"\def\a{\a\a}\a",
        "".join(rf"\def\{a}x{{{(chr(92) + b + 'x') * 40}}}" for a, b in zip("abcde", "bcdef", strict=True))
        + r"\ax",
        r"\begin{x}" * 500 + r"\end{x}" * 500,
    ],
    ids=["recursive", "exponential", "deep"],
)
def test_latex_past_a_limit_is_refused(paper, source):
    with pytest.raises(UnreadableError, match="limit"):
        paper({"main.tex": source})


def test_markdown(paper):
    manuscript = paper(
        {
            "p.md": """# Title
## 5.1 Results
1. We get **85.2%** [3] (Lee et al., 2020), see [it](http://x.org/7) in `out/r_1.json`.

```python
x = 9
```
**Table 2: Scores**

| Model | Acc |
|---|---|
| a \\| b | $0.9 \\pm 0.1$ |

<table><tr><th rowspan=2>M</th><th colspan=2>Set</th></tr><tr><th>A</th><th>B</th></tr>
<tr><td>x</td><td>1.5</td><td>2.5</td></tr></table>

\\begin{tabular}{ll} M & A \\\\ y & 3.5 \\end{tabular}

## References
Lee, 2020, 12.
"""
        }
    )
    assert [(n.text, n.line) for n in numbers(manuscript)] == [
        ("85.2", 3), ("2", 8), ("0.9", 12), ("0.1", 12), ("1.5", 15), ("2.5", 15), ("3.5", 17),
    ]  # fmt: skip
    assert manuscript.sentences[0].text == "We get 85.2% [cite] [cite], see it in out/r_1.json."
    assert manuscript.sentences[0].section == ("Title", "Results")
    pipe, html, _ = manuscript.tables
    assert (pipe.label, grid(pipe)[1]) == ("Table 2", ["a | b", "0.9 ± 0.1"])
    assert (html.header_rows, grid(html)[:2]) == (2, [["M", "Set", "Set"], ["M", "A", "B"]])


def test_quarto(paper):
    main = (
        "---\ndate: 2024\nabstract: |\n  We get 0.9.\n---\n\nSee @tbl-a [@lee20].\n\n{{< include _t.qmd >}}\n"
    )
    manuscript = paper({"p.qmd": main, "_t.qmd": "| a | b |\n|---|---|\n| x | 1.5 |\n\n: Scores {#tbl-a}\n"})
    assert [(n.text, n.file) for n in numbers(manuscript)] == [("0.9", "p.qmd"), ("1.5", "_t.qmd")]
    assert manuscript.sentences[0].section == ("Abstract",)
    assert manuscript.sentences[1].refs == (manuscript.tables[0].label,) == ("tbl-a",)


def test_docx_with_tracked_changes_and_merged_cells(paper):
    document = docx.Document()
    document.add_heading("Results", 1)
    paragraph = document.add_paragraph("We get ")
    for change, text in [("w:del", "0.8"), ("w:ins", "0.9")]:
        wrapper = docx.oxml.OxmlElement(change)
        wrapper.append(paragraph.add_run(text)._r)
        paragraph._p.append(wrapper)
    table = document.add_table(3, 2)
    for (row, column), text in {(0, 0): "Model", (0, 1): "Acc", (1, 1): "1.5", (2, 1): "2.5"}.items():
        table.cell(row, column).text = text
    table.cell(1, 0).merge(table.cell(2, 0)).text = "Ours"
    document.save(saved := io.BytesIO())
    manuscript = paper({"p.docx": saved.getvalue()})
    assert [(s.text, s.section) for s in manuscript.sentences] == [("We get 0.9", ("Results",))]
    assert grid(manuscript.tables[0]) == [["Model", "Acc"], ["Ours", "1.5"], ["Ours", "2.5"]]


def test_a_docx_that_unpacks_too_far_is_refused(paper):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(101 * 2**20))
    with pytest.raises(UnreadableError, match="unpacks past"):
        paper({"p.docx": saved.getvalue()})


def pdf_of(*texts):
    drawn = "".join(f"BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n" for x, y, text in texts)
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>"
        "endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F"
        f"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n4 0 obj<</Length {len(drawn)}>>"
        f"stream\n{drawn}endstream endobj\ntrailer<</Root 1 0 R>>"
    )


def test_pdf_prose_and_table(paper):
    rows = [
        ["Method", "Acc", "F1"],
        ["Our model", "85.2", "0.81"],
        ["Base", "", "0.75"],
        ["Other", "70.1", "0.65"],
    ]
    cells = [(100 + 90 * x, 640 - 12 * y, text) for y, row in enumerate(rows) for x, text in enumerate(row)]
    prose = [(100, 700, "Our model is better than all others and reaches"), (100, 688, "85.2% in the test.")]
    manuscript = paper(
        {"p.pdf": pdf_of(*prose, (100, 660, "Table 1: The main scores."), *cells, (300, 40, "7"))}
    )
    [number] = manuscript.sentences[0].numbers
    assert (number.text, number.page, number.line, number.span) == ("85.2", 1, 2, None)
    assert (grid(manuscript.tables[0]), manuscript.tables[0].label) == (rows, "Table 1")
    assert "7" not in printed(manuscript)


@pytest.mark.parametrize(
    ("name", "content"), [("p.pdf", "junk"), ("p.pdf", pdf_of()), ("p.docx", "junk"), ("p.odt", "")]
)
def test_a_broken_manuscript_is_unreadable(paper, name, content):
    with pytest.raises(UnreadableError):
        paper({name: content})


FRAGMENTS = [
    r"{",
    r"}",
    r"[",
    r"]",
    r"$",
    r"&",
    r"\\",
    r"%",
    r"\begin{tabular}",
    r"\end{tabular}",
    r"\multicolumn",
    r"\multirow{-2}",
    r"\newcommand",
    r"\a",
    r"#1",
    r"\input",
    r"\iffalse",
    r"\fi",
    r"\caption",
    r"\num",
    r"|",
    r"---",
    r"**",
    r"`",
    r"<table>",
    r"<tr>",
    r"<td>",
    r"#",
    r">",
    r"\begin{table}",
    r"\end{table}",
    r"\verb",
    r"\def",
    r"\let",
]


@pytest.mark.parametrize("name", ["p.tex", "p.md"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([*FRAGMENTS, " 1.5 ", "\n", "\r\n", "\n\n", "word"]), max_size=40))
def test_any_markup_is_read_with_true_places(paper, name, parts):
    source = "".join(parts)
    try:
        manuscript = paper({name: source})
    except UnreadableError as error:
        assert "limit" in str(error)
        return
    for number in numbers(manuscript):
        if number.text == "1.5":
            assert source[number.span.start : number.span.end] == "1.5"


@pytest.mark.parametrize(("name", "mark"), [("p.tex", r"\mbox{ [unverified]}"), ("p.md", " [unverified]")])
def test_a_marked_paper_reads_as_the_unmarked_one(paper, name, mark):
    manuscript = paper({name: f"From 0.5 to over 0.9 ± 0.1{mark}. Then 3."})
    assert [sentence.text for sentence in manuscript.sentences] == ["From 0.5 to over 0.9 ± 0.1.", "Then 3."]
    assert [number.marked for number in numbers(manuscript)] == [False, True, True, False]


@pytest.mark.parametrize("name", ["p.tex", "p.md"])
def test_terminal_codes_are_no_text(paper, name):
    assert paper({name: "We get \x1b[32m0.9\x1b[0m."}).sentences[0].text == "We get 0.9."
