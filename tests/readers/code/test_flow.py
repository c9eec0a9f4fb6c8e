import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimtie.gates.code import check_code, check_tool_source
from claimtie.readers.code import analyse_returns, read_flow
from claimtie.readers.code.library import HANDLERS, METHODS
from claimtie.readers.code.source import parse_source

DRAWN = (
    "import json, random\n# mesuré\nscore = random.random()\n"
    "json.dump({'accuracy': score}, open('r.json', 'w'))\n"
)


def first_place(read_project, files):
    [finding] = check_code(read_project(files | {"r.json": '{"accuracy": 0.41}'}), [])
    place = finding.locations[0]
    return place.line, place.cell, place.quote


@pytest.mark.parametrize(
    "saved", [DRAWN.replace("\n", "\r\n").encode(), DRAWN.encode("utf-8-sig"), DRAWN.encode("utf-16")]
)
def test_a_script_reads_alike_however_it_is_saved(read_project, saved):
    assert first_place(read_project, {"run.py": saved}) == (3, None, "score = random.random()")


@pytest.mark.parametrize("newer", ['print(f"{d["k"]:.2f}")', 'print(f"""{"\\n".join(d)}""")'])
def test_f_strings_of_a_newer_python_are_read(read_project, newer):
    assert first_place(read_project, {"run.py": DRAWN + newer}) == (3, None, "score = random.random()")


def test_a_notebook_is_placed_by_cell_and_saved_line(read_project):
    cells = [
        {"cell_type": "markdown", "source": ["Scores"]},
        {"cell_type": "code", "source": ["%%bash\n", "ls -l | wc"], "outputs": []},
        {
            "cell_type": "code",
            "source": ["%matplotlib inline\n", "!pip list\n", *DRAWN.splitlines(True)],
            "outputs": [],
        },
    ]
    text = json.dumps({"cells": cells}, indent=1)
    line, cell, quote = first_place(read_project, {"run.ipynb": text})
    assert (cell, quote) == (3, "score = random.random()")
    assert quote in text.splitlines()[line - 1]


@pytest.mark.parametrize(
    ("file", "text", "reason"),
    [
        ("run.py", "def f(:", "line 1"),
        ("run.py", "x = " + "(" * 500 + ")" * 500, "does not parse"),
        ("run.py", "x = 1\n" * 400_000, "past the limit"),
        ("run.ipynb", "[]", "notebook"),
        ("run.ipynb", '{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}', "left to the reviewer"),
    ],
    ids=["syntax", "nesting", "size", "no notebook", "language"],
)
def test_code_that_cannot_be_parsed_is_unread(read_project, file, text, reason):
    project = read_project({file: text})
    assert read_flow(project).writes == []
    assert reason in project.unread[0].reason


@pytest.mark.parametrize(
    "script",
    [
        "def f(x): return f(f(x))\nprint(f(1))",
        "a = {}\nfor k in 'abc':\n    a['x'] = a['y'] = a['z'] = a\nprint(a)",
        "def f0(): return 1\n"
        + "".join(f"def f{n + 1}(): return f{n}() + f{n}()\n" for n in range(60))
        + "print(f60())",
        "s = 'ab'\n" + "s = s + s\n" * 80 + "print(s, 9 ** 9 ** 9)",
        "a = [1, 2]\n" + "a = [a, a, a, a, a, a, a, a]\n" * 40 + "print(a)",
        "".join(f"{' ' * n}for x{n} in [1, 2, 3, 4, 5, 6]:\n" for n in range(18)) + " " * 18 + "print(x0)",
    ],
    ids=["recursion", "cycle", "calls", "strings", "lists", "loops"],
)
def test_code_that_would_never_end_is_followed_to_its_last_line(read_project, script):
    project = read_project({"run.py": script})
    assert read_flow(project).writes
    assert project.unread == []


ATOMS = [
    "a",
    "b",
    "0.83",
    "7",
    "'acc'",
    "None",
    "[]",
    "{}",
    "np",
    "f",
    "np.random.rand()",
    "open('r.csv')",
    "np.load('x')",
]
SHAPES = [
    "({} / {})",
    "({} + {})",
    "({} == {})",
    "({})[{}]",
    "({})[:{}]",
    "[{}, *{}]",
    "{{'acc': {}, **{}}}",
    "[{} for a in {}]",
    "f'x {{a}}'",
]
NAMES = sorted(
    [*HANDLERS, *METHODS, "predict", "choice", "normal", "accuracy_score", "split", "norm", "full", "seed"]
)


def expression(rng, depth=3):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(ATOMS)
    if rng.random() < 0.4:
        return rng.choice(SHAPES).format(expression(rng, depth - 1), expression(rng, depth - 1))
    args = [expression(rng, depth - 1) for _ in range(rng.randrange(3))] + ["key=a"] * (rng.random() < 0.1)
    return f"({rng.choice(['np', expression(rng, depth - 1)])}).{rng.choice(NAMES)}({', '.join(args)})"


def tool(rng):
    body = "a = {}\n    b[{}] = {}\n    if {}:\n        b += {}\n    return {}"
    return "import numpy as np\ndef f(a, b):\n    " + body.format(*(expression(rng) for _ in range(6)))


@given(st.randoms(use_true_random=True).map(tool))
def test_any_call_of_a_known_function_is_followed(source):
    assert analyse_returns(parse_source("tool.py", source)).unfinished == []
    assert all(
        place.file == "tool.py" for found in check_tool_source("tool.py", source) for place in found.locations
    )
