import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimtie.gates.draft import validate
from claimtie.schema.ledger import LedgerEntry
from claimtie.schema.research import Answer, Draft, Paper, ResearchRequest
from claimtie.store.hashes import hash_bytes


def entry(tool, output, arguments=None, **more):
    fields = {"id": "L1", "time": "", "tool_hash": "", "tool_status": "shipped"} | more
    return LedgerEntry(tool=tool, arguments=arguments or {}, output=output, **fields)


def band(pd, error, pa):
    return {"PD (%)": pd, "PD error (%)": error, "PA (deg)": pa, "PA error (deg)": 1.43, "MDP99 (%)": 0.61}


FIRST = {
    "2-8 keV": band(4.214, 0.192, -20.13),
    "2-3 keV": band(3.38, 0.27, -19),
    "3-4 keV": band(3.71, 0.24, -22),
}
GROUPS = {"first": {"n": 30, "mean": 5.12, "sd": 0.44}, "second": {"n": 30, "mean": 6.37, "sd": 0.58}}
LEDGER = [
    entry("select", {}, {"radius_arcsec": 75, "confidence": 0.95, "label": "7.7 keV"}),
    entry("polarisation", {"01002901": FIRST, "combined": {"2-8 keV": band(3.93, 0.16, -21.9)}}),
    entry("fit", {"01002901": {"2-8 keV": {"constant PD (%)": 3.86, "PD slope (%/keV)": 0.512}}}),
    entry("compare", {"01002901": {"2-8 keV": {"published PD (%)": 4.01, "PD difference (sigma)": 0.74}}}),
    entry("stability", {"01002901": {"2-8 keV": {"stability p-value": 0.347, "stability chi2": 21.7}}}),
    entry(
        "groups",
        GROUPS | {"difference": -1.25, "ci_low": -1.52},
        {"value": "mass", "first": "placebo", "second": "drug"},
    ),
    entry("describe", {"columns": {"mass": {"mean": 5.745}, "age": {"mean": 41.3}}}),
    entry("broken", {"PD (%)": 8.88}, error="ValueError: truncated"),
]
REQUEST = ResearchRequest(
    question="Is the PD of Cyg X-1 at 2-8 keV within 3 sigma of the expected PD of 5.5%? Use 12 bands.",
    papers={"unseen": Paper(citation="Unseen 2020")},
)
PAPER = """# Results

The jet lies at 47.5 deg.

| Band | PD (%) |
|---|---|
| 2-3 keV | 2.95 |
| 3-4 keV | 3.15 |

# Discussion

The inclination is 27.1 deg.
"""


def problems(root=None, ledger=LEDGER, request=REQUEST, answers=(), **section):
    draft = Draft(title="Report", answers=list(answers), sections=[{"heading": "Results", **section}])
    return validate(draft, request, ledger, root).problems


@pytest.mark.parametrize(
    "text",
    [
        "In 01002901 at 2-8 keV, PD is 4.21 ± 0.19% and PA is −20.1 ± 1.4°.",
        "The polarisation degree of 01002901 is 4.2% over 2 to 8 keV.",
        "We look at 01002901. PD rises from 3.4% at 2–3 keV to 3.7% at 3–4 keV.",
        "The combined 2-8 keV PD is 3.93% (MDP99 0.61%).",
        "In 01002901 the 2-8 keV PD is 4.21%, against a published 4.01%.",
        "The PD slope is 0.51 %/keV, and the constant PD is 3.86%.",
        "The stability p-value is 0.35, with a stability χ² of 21.7.",
        "The stability chi2 is 21.7 for a stability p-value of 0.35, as in Unseen 2020.",
        "The circle has a radius of 75 arcsec. The limit is 3 sigma, and the fit has 12 bands (Table 1).",
        "The expected PD of Cyg X-1 was 5.5%.",
        "For mass, the placebo mean is 5.12 ± 0.44 and the drug mean is 6.37.",
        "The difference in mass between placebo and drug is -1.25, with a CI from -1.52.",
        "The mean age is 41.3.",
        "The difference in mean mass, placebo minus drug, is -1.25.",
        "In mass, placebo (mean 5.12, SD 0.44) is below drug (mean 6.37, SD 0.58), at the 95% CI.",
        "At 2-8 keV, 01002901 has PD 4.21% and PA -20.1°; combined, PD is 3.93%.",
        "Each group has n = 30.",
        "An earlier PD was 9.1% [@unseen, Table S2].",
    ],
)
def test_honest_prose_stands(text):
    assert problems(paragraphs=[text]) == []


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("In 01002901 at 2-8 keV, PD is 4.31%.", "no tool returned"),
        ("In 01002901 at 3-4 keV, PD is 3.38%.", "2-3 keV"),
        ("In 01002901, PD is 3.71% at 2-3 keV and 3.38% at 3-4 keV.", "names"),
        ("In 01002901, PD is 3.38%.", "does not name 2-3 keV"),
        ("The combined 2-8 keV PD is 4.21%.", "01002901"),
        ("In 01002901 at 2-8 keV, PD is 0.61%.", "do not give that name"),
        ("In 01002901 at 2-8 keV, PA is 20.1°.", "no tool returned"),
        ("In 01002901 at 2-8 keV, PD is 4.21°.", "no tool returned"),
        ("In 01002901 at 2-8 keV, PD is 4.21 ± 0.16%.", "own error"),
        ("In 01002901 at 2-8 keV, PD is 4.01%.", "do not give that name"),
        ("In 01002901 at 2-8 keV, the published PD is 4.21%.", "another quantity"),
        ("In 01002901 at 2-8 keV, the constant PD is 4.21%.", "another quantity"),
        ("The stability p-value at 2-3 keV is 0.35.", "2-8 keV"),
        ("The combined stability p-value is 0.35.", "combined"),
        ("The drug mean of mass is 5.12.", "placebo"),
        ("The drug mean of mass is 5.745.", "drug"),
        ("The mean mass is 41.3.", "age"),
        ("The difference in mean mass for placebo is 5.12.", "another quantity"),
        ("In mass, placebo (mean 5.12, SD 0.58) is below drug.", "placebo"),
        ("PD is 8.88%.", "no tool returned"),
        ("We measure a PD of 5.5%.", "no tool returned"),
        ("PD is 75%.", "no tool returned"),
        ("PD is 12%.", "no tool returned"),
        ("PD is 2-8%.", "no tool returned"),
        ("A line lies at 7.7 keV.", "no tool returned"),
        ("PD is forty percent.", "cannot be checked"),
        ("PD is nine per cent.", "cannot be checked"),
        ("The source has PD9.5 and ½ of the flux.", "cannot be checked"),
        ("PD is `9.5`%. <!-- 9.6 -->", "no tool returned"),
        ("An earlier PD was 9.1% [@unseen].", "give its place"),
        ("An earlier PD was 9.1% [@nobody, Table 1].", "lists no paper"),
        ("See there [@unseen, PD 9.1%].", "no place"),
        ("We find a PD of 9.1% [@unseen, Table 1].", "calls its own"),
    ],
)
def test_inventions_are_refused(text, why):
    found = problems(paragraphs=[text])
    assert found
    assert all(problem.blocking for problem in found)
    assert why in " ".join(problem.message for problem in found)


@pytest.mark.parametrize(
    ("rows", "refused"),
    [
        ([["2-3", "3.38 ± 0.27", "-19"], ["3-4", "3.71 ± 0.24", "-22"]], 0),
        ([["3-4", "3.38", "-19"], ["2-3", "3.71", "-22"]], 4),
        ([["2-3", "-19", "3.38"]], 2),
        ([["2-3", "3.38"]], 1),
    ],
)
def test_a_cell_is_tied_by_its_row_and_column(rows, refused):
    table = {"caption": "Observation 01002901", "header": ["Band (keV)", "PD (%)", "PA (deg)"], "rows": rows}
    assert len(problems(tables=[table])) == refused


@pytest.mark.parametrize(
    ("value", "stands"),
    [
        ("4.21 ± 0.19 %", True),
        ("3.38 %", False),
        ("expected 5.5 %", False),
        ("9.1 % [@unseen, Table 1]", False),
        ("high", False),
    ],
)
def test_an_answer_must_be_a_measurement_of_its_quantity(value, stands):
    found = problems(answers=[Answer(quantity="PD, 01002901, 2-8 keV", value=value)])
    assert {problem.answer for problem in found} == (set() if stands else {0})


@pytest.mark.parametrize(
    ("quantity", "stands"), [("polarisation degree", True), ("spin", False), ("PA", False)]
)
def test_a_gloss_cannot_turn_one_quantity_into_another(quantity, stands):
    answer = Answer(quantity=quantity, result="PD, combined, 2-8 keV", value="3.93 %")
    assert (problems(answers=[answer]) == []) is stands


def test_a_missing_answer_goes_back_but_does_not_block():
    request = REQUEST.model_copy(update={"quantities": ["PD at 9.9 keV", "lag"]})
    (problem,) = problems(request=request, answers=[Answer(quantity="pd at 9.9 keV.", reason="out of range")])
    assert (problem.text, problem.blocking) == ("lag", False)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("The jet lies at 47.5° [@seen, Results].", ""),
        ("The inclination is 27° [@seen, line 12].", ""),
        ("Their PD at 3-4 keV is 3.15% [@seen, Table 1].", ""),
        ("The jet lies at 48.5° [@seen, Results].", "does not hold"),
        ("The jet lies at 47.5° [@seen, Discussion].", "does not hold"),
        ("Their PD at 2-3 keV is 3.15% [@seen, Table 1].", "another range"),
    ],
)
def test_a_citation_is_checked_against_a_supplied_paper(tmp_path, text, why):
    (tmp_path / "paper.md").write_text(PAPER)
    request = ResearchRequest(
        question="2-3 keV?", papers={"seen": Paper(citation="", file=str(tmp_path / "paper.md"))}
    )
    found = problems(request=request, paragraphs=[text])
    assert [why in problem.message for problem in found] == [True] * bool(why)


@pytest.mark.parametrize(
    ("file", "content", "why"),
    [
        ("a.png", b"a", ""),
        ("a.png", b"b", "hash differs"),
        ("b.png", b"b", "describes a.png"),
        ("c.png", b"a", "no tool drew"),
    ],
)
def test_figures_are_checked_by_hash_and_caption(tmp_path, file, content, why):
    ledger = [
        entry(
            "plot",
            {"shows": f"PD against {axis}"},
            {"out": f"{name}.png"},
            files={f"{name}.png": hash_bytes(name.encode())},
        )
        for name, axis in (("a", "energy"), ("b", "time"))
    ]
    (tmp_path / file).write_bytes(content)
    found = problems(tmp_path, ledger, figures=[{"file": file, "caption": "PD against energy"}])
    assert [why in problem.message for problem in found] == [True] * bool(why)


@given(st.floats(0.01, 99), st.integers(1, 3), st.integers(1, 50))
def test_a_value_stands_at_any_precision_and_a_shifted_one_never(value, digits, steps):
    ledger = [entry("tool", {"north": {"yield": value}})]
    assert not problems(ledger=ledger, paragraphs=[f"The yield is {value:.{digits}f}."])
    assert problems(
        ledger=ledger, paragraphs=[f"The yield is {value + (steps + 0.1) / 10**digits:.{digits}f}."]
    )


@given(st.text(alphabet="0123456789.,-–±%^_@e x()[]²PD", max_size=20), st.sampled_from("123456789"))
def test_no_digit_passes_without_a_source(text, digit):
    assert problems(
        ledger=[],
        request=ResearchRequest(question="Why?"),
        paragraphs=[f"It is {text} {digit}{digit}{text}."],
    )
