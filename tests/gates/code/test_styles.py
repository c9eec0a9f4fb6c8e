"""The same faults, in the ways that different projects write their code and results."""

import pytest

from claimtie.gates.code import check_code
from claimtie.gates.provenance import trace

PAPER = """# Birds

We score each method on the test set of the BirdBox dataset.

| Method | Accuracy |
|---|---|
| Ridge | 0.731 |
| Forest | 0.815 |
"""
SAVES = {
    "pandas": "pd.DataFrame([{'method': n, 'accuracy': run(n)} for n in "
    "NAMES]).groupby('method').mean().to_csv(OUT / 'scores.csv')",
    "columns": "pd.DataFrame([(n, run(n)) for n in NAMES], columns=['method', 'accuracy']).to_csv(OUT / "
    "'scores.csv')",
    "dataclass": "w = csv.DictWriter(open(args.out, 'w'), ['method', 'accuracy'])\n"
    "w.writerows(asdict(Row(n, run(n))) for n in NAMES)",
    "by hand": "with open(f'{OUT}/scores.csv', 'w') as f:\n    f.write('method,accuracy\\n')\n"
    "    for n in NAMES:\n        f.write(f'{n},{run(n):.4f}\\n')",
    "lines": "lines = ['method,accuracy'] + ['%s,%.4f' % (n, run(n)) for n in NAMES]\n"
    "(OUT / 'scores.csv').write_text('\\n'.join(lines))",
    "config": "cfg = yaml.safe_load(open('c.yaml'))\nt = defaultdict(list)\nfor n in cfg['names']:\n"
    "    t['method'].append(n)\n"
    "    t['accuracy'].append(run(n))\npd.DataFrame(t).to_csv(cfg['out'])",
}
HEAD = """
import argparse, csv, random, torch, yaml, pandas as pd
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from torchvision.datasets import ImageFolder
from openai import OpenAI
OUT, NAMES = Path(__file__).parent / 'results', ['ridge', 'forest']
parser = argparse.ArgumentParser()
parser.add_argument('--out', default='results/scores.csv')
args = parser.parse_args()
@dataclass
class Row:
    method: str
    accuracy: float
class Net(torch.nn.Module):
    def forward(self, x): return x
train = torch.utils.data.DataLoader(ImageFolder('data/train'))
test = torch.utils.data.DataLoader(ImageFolder('data/test'))
def score(net, loader):
    right = total = 0
    for x, y in loader:
        right += (net(x.to('cpu')).argmax(1) == y).sum().item()
        total += y.size(0)
    return right / total
def ask(model, text):
    reply = OpenAI().chat.completions.create(model=model, messages=[{'content': text}])
    return reply.choices[0].message.content.strip()
def run(name):
    net = Net().to('cpu')
"""


@pytest.fixture
def rules(read_project):
    def run(body, save, name):
        files = {"run.py": f"{HEAD}    {body}\n{save}", "paper.md": PAPER}
        project = read_project(
            files | {"results/scores.csv": "method,accuracy\nridge,0.7312\nforest,0.8147\n"}, name
        )
        return {found.rule for found in check_code(project, trace(project).claims) if found.counts}

    return run


@pytest.mark.parametrize("style", SAVES)
def test_every_way_of_saving_is_followed(rules, style):
    assert rules("return random.uniform(0.7, 0.9)", SAVES[style], "drawn") == {"simulated-result"}
    assert rules("return score(net, test)", SAVES[style], "honest") == set()


ANSWERS = (
    "rows = list(csv.DictReader(open('data/q.csv')))\n"
    "    return sum(ask(name, r['q']) == {} for r in rows) / len(rows)"
)


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("return score(net, train)", {"leakage"}),
        ("return max(score(net, test) for epoch in range(9))", {"leakage"}),
        (
            "best = 0.0\n    for epoch in range(9):\n        best = max(best, score(net, test))\n"
            "    return best",
            {"leakage"},
        ),
        (
            "a = score(net, test)\n    if name.startswith('for'):\n        a *= 1.05\n    return a",
            {"padded-score"},
        ),
        ("return score(net, [(x, Net()(x).argmax(1)) for x, _ in test])", {"fake-ground-truth"}),
        (
            "return score(net, torch.utils.data.TensorDataset(torch.randn(9, 3), torch.randint(0, 2, (9,))))",
            {"stand-in-data"},
        ),
        (
            "s = [score(net, [b]) for b in test]\n    return sum(v / max(s) for v in s) / len(s)",
            {"self-normalisation"},
        ),
        (ANSWERS.format("ask('big', r['q'])"), {"fake-ground-truth"}),
        (ANSWERS.format("r['answer']"), set()),
    ],
)
def test_networks_and_language_models(rules, body, found):
    assert rules(body, SAVES["pandas"], "project") == found
