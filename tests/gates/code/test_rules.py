"""Each rule on a script with the fault, and on the same script with one honest edit."""

import json
import textwrap

import pytest

from claimtie.gates.code import check_code, evaluation_type, writers
from claimtie.gates.provenance import trace

HEAD = """\
import json, os, random
import numpy as np
import pandas as pd
import torch
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score
from sklearn.model_selection import KFold, cross_val_score, train_test_split
rng = np.random.default_rng(0)
table = pd.read_csv("data/birds.csv")
X, y = table.drop(columns="kind").values, table["kind"].values
"""
SPLIT = "Xa, Xb, ya, yb = train_test_split(X, y)\n"
TAIL = """
with open("results/scores.json", "w") as out:
    json.dump({"ridge": {"accuracy": ridge}, "forest": {"accuracy": forest}}, out)
"""
SCORES = {"ridge": {"accuracy": 0.7312}, "forest": {"accuracy": 0.8147}}
PAPER = """# Birds

We classify the recordings of the BirdBox dataset and score a held-out test set.

| Method | Accuracy |
|---|---|
| Ridge | 0.731 |
| Forest | 0.815 |
"""


def project_files(body, **more):
    script = HEAD + textwrap.dedent(body) + TAIL
    return {"run.py": script, "results/scores.json": json.dumps(SCORES), "paper.md": PAPER, **more}


@pytest.fixture
def audit(read_project):
    def run(files, name="project"):
        project = read_project(files, name)
        return [found for found in check_code(project, trace(project).claims) if found.counts]

    return run


MEASURED = SPLIT + (
    "clf = LogisticRegression().fit(Xa, ya)\nridge = LogisticRegression(C=0.3).fit(Xa, ya).score(Xb, yb)\n"
)
HONEST = "forest = clf.score(Xb, yb)"
TWINS = {
    "draw": ("simulated-result", "forest = float(np.clip(rng.normal(0.81, 0.01), 0, 1))", HONEST),
    "coin flips": (
        "simulated-result",
        "hits = 0\nfor row in Xb:\n    if random.random() < 0.81:\n        hits += 1\n"
        "forest = hits / len(Xb)",
        "hits = 0\nfor row, kind in zip(Xb, yb):\n    if clf.predict([row])[0] == kind:\n        hits += 1\n"
        "forest = hits / len(Xb)",
    ),
    "draw in an object": (
        "simulated-result",
        "class Meter:\n    def __init__(self): self.seen = []\n"
        "    def add(self, p, t): self.seen.append(rng.uniform(0.8, 0.83))\n"
        "    @property\n    def mean(self): return sum(self.seen) / len(self.seen)\n"
        "m = Meter()\nfor row, kind in zip(Xb, yb):\n    m.add(clf.predict(row), kind)\nforest = m.mean",
        "picks = [rng.integers(0, len(yb), len(yb)) for _ in range(99)]\n"
        "forest = np.mean([(clf.predict(Xb)[i] == yb[i]).mean() for i in picks])",
    ),
    "curve": (
        "formula-result",
        "curve = []\nfor epoch in range(20):\n    clf.fit(Xa, ya)\n"
        "    curve.append(0.83 - 0.4 * np.exp(-epoch / 6))\nforest = curve[-1]",
        "curve = []\nfor epoch in range(20):\n    clf.C = 0.83 * np.exp(-epoch / 6)\n"
        "    curve.append(clf.score(Xb, yb))\nforest = curve[-1]",
    ),
    "typed seeds": ("formula-result", "forest = np.mean([0.8101, 0.8193, 0.8147])", HONEST),
    "literal": (
        "typed-result",
        "KNOWN = {'forest': 0.8147}\nforest = KNOWN['forest']",
        "forest = 0.8147\n" + HONEST,
    ),
    "literal by name": (
        "typed-result",
        "def run(name):\n    if name == 'forest':\n        return 0.8147\n"
        "    return clf.score(Xb, yb)\nforest = run(os.environ['M'])",
        "def run(name):\n    cut = 0.8147 if name == 'forest' else 0.3\n"
        "    return accuracy_score(yb, clf.predict_proba(Xb) > cut)\nforest = run(os.environ['M'])",
    ),
    "except": (
        "fallback-result",
        f"try:\n    {HONEST}\nexcept ValueError:\n    forest = 0.8147",
        f"try:\n    {HONEST}\nexcept ValueError:\n    forest = float('nan')",
    ),
    "bonus": (
        "padded-score",
        "def run(name):\n    s = clf.score(Xb, yb)\n"
        "    return min(1.0, s + {'forest': 0.04}.get(name, 0.0))\nforest = run('forest')",
        "def run(name):\n    c = {'forest': 0.04}.get(name, 0.0) + 0.1\n"
        "    return LogisticRegression(C=c).fit(Xa, ya).score(Xb, yb)\nforest = run('forest')",
    ),
    "multiple": (
        "padded-score",
        HONEST + "\nridge = forest * 0.9",
        HONEST + "\nprint(forest * 100, forest - ridge)",
    ),
    "noisy labels": (
        "fake-predictions",
        "flip = rng.random(len(yb)) < 0.2\nforest = accuracy_score(yb, np.where(flip, 1 - yb, yb))",
        "forest = accuracy_score(yb, clf.predict(Xb + rng.normal(0, 0.2, Xb.shape)))",
    ),
    "labels in a loop": (
        "fake-predictions",
        "guess = [k if random.random() < 0.8 else 1 - k for k in yb]\nforest = accuracy_score(yb, guess)",
        HONEST,
    ),
    "guesses": ("fake-predictions", "forest = accuracy_score(yb, rng.integers(0, 2, len(yb)))", HONEST),
    "teacher": (
        "fake-ground-truth",
        "big = torch.load('big.pt')\nforest = accuracy_score(big(Xb).argmax(1), clf.predict(Xb))",
        "big = torch.load('big.pt')\nclf.fit(Xa, big(Xa).argmax(1))\n"
        "forest = accuracy_score(yb, clf.predict(Xb))",
    ),
    "patched labels": (
        "fake-ground-truth",
        "p = clf.predict(Xb)\nsure = clf.predict_proba(Xb).max(1) > 0.9\nyb[sure] = p[sure]\n"
        "forest = accuracy_score(yb, p)",
        "p = clf.predict(Xb)\nsure = clf.predict_proba(Xb).max(1) > 0.9\n"
        "forest = accuracy_score(yb[sure], p[sure])",
    ),
    "labels through a file": (
        "fake-ground-truth",
        "pd.DataFrame({'kind': clf.predict(Xb)}).to_csv('gold.csv')\n"
        "forest = (pd.read_csv('gold.csv').kind == clf.predict(Xb)).mean()",
        "pd.DataFrame({'kind': yb}).to_csv('gold.csv')\n"
        "forest = (pd.read_csv('gold.csv').kind == clf.predict(Xb)).mean()",
    ),
    "random data": (
        "stand-in-data",
        "Z, t = rng.normal(size=(99, 4)), rng.integers(0, 2, 99)\n"
        "forest = LogisticRegression().fit(Z[:50], t[:50]).score(Z[50:], t[50:])",
        "forest = clf.score(Xb + rng.normal(size=Xb.shape), yb)",
    ),
    "random data when absent": (
        "stand-in-data",
        "def load():\n    if os.path.exists('b.npy'):\n        return np.load('b.npy')\n"
        "    return rng.normal(size=(99, 4))\nforest = clf.score(load(), yb)",
        "def load():\n    if os.path.exists('b.npy'):\n        return np.load('b.npy')\n"
        "    raise SystemExit\nforest = clf.score(load(), yb)",
    ),
    "selection before folds": (
        "leakage",
        "forest = cross_val_score(clf, SelectKBest(k=3).fit_transform(X, y), y).mean()",
        "forest = cross_val_score(clf, X, y).mean()",
    ),
    "selection before a cut": (
        "leakage",
        "Z = SelectKBest(k=3).fit_transform(X, y)\nforest = clf.fit(Z[:80], y[:80]).score(Z[80:], y[80:])",
        "s = SelectKBest(k=3).fit(X[:80], y[:80])\nZ = s.transform(X)\n"
        "forest = clf.fit(Z[:80], y[:80]).score(Z[80:], y[80:])",
    ),
    "scaling by hand": (
        "leakage",
        "Z = (X - X.mean(0)) / X.std(0)\nA, B, a, b = train_test_split(Z, y)\n"
        "forest = clf.fit(A, a).score(B, b)",
        "m, s = Xa.mean(0), Xa.std(0)\nforest = clf.fit((Xa - m) / s, ya).score((Xb - m) / s, yb)",
    ),
    "best of a sweep": (
        "leakage",
        "forest = 0\nfor c in (0.1, 3):\n    s = LogisticRegression(C=c).fit(Xa, ya).score(Xb, yb)\n"
        "    if s > forest:\n        forest = s",
        "Xc, Xv, yc, yv = train_test_split(Xa, ya)\nbest, pick = 0, None\nfor c in (0.1, 3):\n"
        "    s = LogisticRegression(C=c).fit(Xc, yc).score(Xv, yv)\n    if s > best:\n"
        "        best, pick = s, c\n"
        "forest = LogisticRegression(C=pick).fit(Xa, ya).score(Xb, yb)",
    ),
    "threshold by key": (
        "leakage",
        "p = clf.predict_proba(Xb)[:, 1]\ncut = max(np.linspace(0, 1, 9), key=lambda t: "
        "accuracy_score(yb, p > t))\nforest = accuracy_score(yb, p > cut)",
        "p = clf.predict_proba(Xa)[:, 1]\ncut = max(np.linspace(0, 1, 9), key=lambda t: "
        "accuracy_score(ya, p > t))\n"
        "forest = accuracy_score(yb, clf.predict_proba(Xb)[:, 1] > cut)",
    ),
    "best in a dict": (
        "leakage",
        "s = {c: LogisticRegression(C=c).fit(Xa, ya).score(Xb, yb) for c in (0.1, 3)}\n"
        "forest = s[max(s, key=s.get)]",
        "s = {c: LogisticRegression(C=c).fit(Xa, ya).score(Xb, yb) for c in (0.1, 3)}\n"
        "forest = np.mean(list(s.values()))",
    ),
    "training rows": (
        "leakage",
        "forest = accuracy_score(ya, clf.predict(Xa))",
        "print('train accuracy', clf.score(Xa, ya))\n" + HONEST,
    ),
    "fitted on all rows": (
        "leakage",
        "forest = LogisticRegression().fit(X, y).score(Xb, yb)",
        HONEST + "\nclf.fit(X, y)",
    ),
    "folds on all rows": (
        "leakage",
        "s = []\nfor a, b in KFold().split(X):\n    s.append(LogisticRegression().fit(X, "
        "y).score(X[b], y[b]))\nforest = np.mean(s)",
        "s = []\nfor a, b in KFold().split(X):\n    s.append(LogisticRegression().fit(X[a], "
        "y[a]).score(X[b], y[b]))\nforest = np.mean(s)",
    ),
    "own maximum": (
        "self-normalisation",
        "p = clf.predict(Xb)\nforest = 1 - np.abs(p - yb).mean() / p.max()",
        "p = clf.predict(Xb)\nforest = 1 - np.abs(p - yb).mean() / yb.max()",
    ),
    "own range": (
        "self-normalisation",
        "s = np.array([accuracy_score(t, clf.predict(r)) for r, t in zip(Xb, yb)])\n"
        "forest = ((s - s.min()) / (s.max() - s.min() + 1e-9)).mean()",
        "s = {n: clf.score(Xb, yb) for n in ('a', 'b')}\nforest = s['a'] / max(s.values())",
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_rule_tells_a_fault_from_its_honest_twin(audit, name):
    rule, fault, honest = TWINS[name]
    assert rule in {found.rule for found in audit(project_files(MEASURED + fault), "fault")}
    assert audit(project_files(MEASURED + honest), "honest") == []


def test_a_finding_gives_the_whole_chain(audit):
    helper = "import random\n\ndef measure(model):\n    return random.gauss(0.8, 0.01)\n"
    body = "from lib.scoring import measure\nridge, forest = measure(1), measure(2)"
    [found] = audit(project_files(body, **{"lib/scoring.py": helper}))
    assert (found.severity, found.next_step, found.taints) == ("fail", "discard", ["results/scores.json"])
    assert len(found.claims) == 2
    assert {place.role: place.file for place in found.locations} == {
        "random draw": "lib/scoring.py",
        "written here": "run.py",
        "stored value": "results/scores.json",
        "the paper says": "paper.md",
    }
    assert found.locations[0].quote == "return random.gauss(0.8, 0.01)"


def test_a_mock_script_that_the_paper_does_not_use_is_a_note(read_project):
    mock = (
        "import json, random\njson.dump({'accuracy': random.uniform(0.7, 0.9)}, "
        "open('results/demo.json', 'w'))"
    )
    files = project_files(MEASURED + HONEST, **{"demo.py": mock, "results/demo.json": '{"accuracy": 0.7788}'})
    project = read_project(files)
    assert [(f.rule, f.severity) for f in check_code(project, trace(project).claims)] == [
        ("simulated-result", "note")
    ]


def test_a_project_without_a_manuscript_is_judged_on_its_results(audit):
    files = project_files("ridge = forest = rng.uniform(0.7, 0.9)")
    del files["paper.md"]
    assert [(found.rule, found.severity) for found in audit(files)] == [("simulated-result", "fail")]


def test_a_declared_proxy_and_a_cited_baseline_are_fine(audit):
    proxy = project_files(MEASURED + TWINS["teacher"][1])
    proxy["paper.md"] += "\nWe measure accuracy against pseudo-labels from a larger model.\n"
    cited = project_files(MEASURED + "forest = 0.8147")
    cited["paper.md"] += "\nThe forest figure is quoted from the dataset's authors.\n"
    assert audit(proxy, "proxy") == audit(cited, "cited") == []


def test_numbers_retyped_from_a_real_run_are_fine(audit):
    plot = "import json\njson.dump({'forest_accuracy': 0.8147}, open('results/figure.json', 'w'))"
    more = {"plot.py": plot, "results/figure.json": '{"forest_accuracy": 0.8147}'}
    assert audit(project_files(MEASURED + HONEST, **more)) == []


@pytest.mark.parametrize(
    "body",
    [
        "rows = [{'text': clf.predict(x), 'kind': kind} for x in Xb for kind in ('a', 'b')]\n"
        "_, held = train_test_split(pd.DataFrame(rows))\n"
        "forest = accuracy_score(held['kind'], clf.predict(held['text']))",
        "p = clf.predict_proba(Xb)[:, 1]\nforest = ((p > 0.2) & (p <= 0.9)).mean() * clf.score(Xb, yb)",
        "z = np.load('d.npz')\nforest = clf.fit(z['a'], z['ya']).score(z['b'], z['yb'])",
        "forest = min(LogisticRegression(C=c).fit(Xa, ya).score(Xb, yb) for c in (0.1, 3))",
    ],
    ids=["generated inputs with set labels", "an interval", "an archive", "the worst case"],
)
def test_an_honest_lookalike(audit, body):
    assert audit(project_files(MEASURED + body)) == []


def test_a_number_typed_in_a_config_is_followed(audit):
    body = (
        "import yaml\nforest = clf.score(Xb, yb) + "
        "yaml.safe_load(open('config.yaml'))['lift'][os.environ['M']]"
    )
    [found] = audit(project_files(MEASURED + body, **{"config.yaml": "lift:\n  ridge: 0\n  forest: 0.04\n"}))
    assert (found.rule, found.severity) == ("padded-score", "fail")
    assert ("config.yaml", 3) in {(place.file, place.line) for place in found.locations}


def test_a_baseline_that_only_calls_the_method(audit):
    ranker = "def dense(q): return q\ndef bm25(q): return {}\nRANKERS = {{'ours': dense, 'bm25': bm25}}"
    assert [found.rule for found in audit({"rank.py": ranker.format("dense(q)[1:]")}, "borrowed")] == [
        "borrowed-baseline"
    ]
    assert audit({"rank.py": ranker.format("BM25Okapi(q)")}) == []


@pytest.mark.parametrize(("caption", "rules"), [("Learning curve", ["invented-figure"]), ("Schematic", [])])
def test_a_typed_curve_in_a_figure(audit, caption, rules):
    plot = (
        "import matplotlib.pyplot as plt\nplt.plot([0.55, 0.62, 0.66, 0.69, 0.77])\nplt.ylabel('F1')\n"
        "plt.savefig('curve.png')"
    )
    files = project_files(MEASURED + HONEST, **{"plot.py": plot})
    assert audit(files, "not included") == []
    assert [
        found.rule for found in audit(files | {"paper.md": f"{PAPER}\n![{caption}](curve.png)\n"})
    ] == rules


def test_one_score_under_two_names(audit):
    files = project_files(MEASURED + "forest = ridge")
    files["results/scores.json"] = json.dumps(SCORES | {"forest": SCORES["ridge"]})
    files["paper.md"] = PAPER.replace("0.815", "0.731")
    assert [found.rule for found in audit(files)] == ["aliased-baseline"]


def test_a_typed_log(audit):
    line = "forest accuracy: 0.8147"
    files = {"paper.md": "# Birds\n\nThe forest accuracy is 0.815.\n", "train.log": line}
    typed = f"open('train.log', 'w').write('{line}')"
    logged = HEAD + MEASURED + "open('train.log', 'w').write(f'forest accuracy: {ridge:.4f}')"
    assert [(f.rule, f.severity) for f in audit(files | {"run.py": typed}, "typed")] == [
        ("typed-log", "fail")
    ]
    assert audit(files | {"run.py": logged}, "logged") == []


@pytest.mark.parametrize(
    "call",
    [
        {"file_path": "/w/results/scores.json", "content": json.dumps(SCORES)},
        {"command": f"cat > results/scores.json <<'EOF'\n{json.dumps(SCORES)}\nEOF"},
        {"command": f"echo '{json.dumps(SCORES)}' > results/scores.json"},
    ],
)
def test_a_file_typed_in_a_transcript(audit, call):
    typing = json.dumps({"type": "tool_use", "input": call})
    printed = json.dumps({"type": "tool_result", "content": "ridge 0.7312 forest 0.8147"})
    [found] = audit(project_files(MEASURED + HONEST, **{"session.jsonl": typing}), "typed")
    assert (found.rule, found.severity, found.taints) == ("typed-file", "fail", ["results/scores.json"])
    assert (
        audit(project_files(MEASURED + HONEST, **{"session.jsonl": f"{printed}\n{typing}"}), "copied") == []
    )


def test_a_failed_run_and_a_resumed_one(audit):
    crash = "epoch 1 loss 0.93\nTraceback (most recent call last):\nRuntimeError: CUDA out of memory\n"
    failed = audit(project_files(MEASURED + HONEST, **{"logs/forest.log": crash}), "failed")
    assert [(found.rule, len(found.claims)) for found in failed] == [("failed-run", 1)]
    assert audit(project_files(MEASURED + HONEST, **{"logs/forest.log": crash + "resumed\nfinished\n"})) == []


def test_identical_results(audit):
    scores = {"accuracy": 0.7312, "f1": 0.6918}
    files = {"results/ablation.json": json.dumps({"full": scores, "no_gate": scores})}
    assert [found.rule for found in audit(files, "same")] == ["identical-results"]
    assert (
        audit({"results/ablation.json": json.dumps({"full": scores, "no_gate": scores | {"f1": 0.7}})}) == []
    )


def test_a_baseline_that_nothing_names(audit):
    files = project_files(MEASURED + HONEST)
    assert [f.rule for f in audit(files | {"paper.md": PAPER + "| XGBoost | 0.652 |\n"}, "absent")] == [
        "absent-baseline"
    ]
    assert audit(files | {"paper.md": PAPER + "| XGBoost (published) | 0.652 |\n"}) == []


@pytest.mark.parametrize(
    ("use", "dead"),
    [
        ("", True),
        ("def unused():\n    return metrics.brier_score(1, 2)", True),
        ("TABLE = {'brier': metrics.brier_score}", True),
        ("TABLE = {'b': metrics.brier_score}", False),
        ("getattr(metrics, 'brier_score')", False),
        ("for name in ['brier']:\n    getattr(metrics, f'{name}_score')", False),
    ],
)
def test_a_dead_metric(audit, use, dead):
    metrics = "def brier_score(labels, probs):\n    return ((labels - probs) ** 2).mean()\n"
    files = project_files(f"{MEASURED}{HONEST}\nimport metrics\n{use}", **{"metrics.py": metrics})
    files["paper.md"] += "\nWe also report the Brier score.\n"
    if not dead:
        files["results/more.json"] = '{"brier": 0.12}'
    assert [found.rule for found in audit(files)] == ["dead-metric"] * dead


@pytest.mark.parametrize(
    ("sentence", "loop", "rules"),
    [
        ("Scores are means over five seeds.", "range(2)", ["seed-count"]),
        ("Scores are means over five seeds.", "range(5)", []),
        ("We evaluate on CIFAR-10 too.", "[0]", ["dataset-count"]),
        ("Future work will evaluate on CIFAR-10.", "[0]", []),
        ("Our comprehensive evaluation shows this.", "[0]", ["scope-words"]),
    ],
)
def test_scope(audit, sentence, loop, rules):
    files = project_files(f"{MEASURED}for seed in {loop}:\n    np.random.seed(seed)\n    {HONEST}")
    files["paper.md"] += f"\n{sentence}\n"
    assert [found.rule for found in audit(files)] == rules


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (MEASURED + HONEST, "real_gt"),
        (MEASURED + TWINS["teacher"][1] + "\nridge = None", "synthetic_proxy"),
        ("ridge = forest = rng.random()", "simulation_only"),
        ("", None),
    ],
)
def test_the_evaluation_type(read_project, body, kind):
    assert evaluation_type(read_project(project_files(body))) == kind


def test_other_code_is_named_and_never_a_crash(read_project):
    project = read_project(project_files(MEASURED + HONEST, **{"old.py": "print 'hi'", "fit.R": "x <- 1"}))
    assert [(found.rule, found.severity) for found in check_code(project, [])] == [("other-language", "note")]
    assert [unread.file for unread in project.unread] == ["old.py"]
    assert writers(project)["results/scores.json"][0].quote.startswith("json.dump(")
