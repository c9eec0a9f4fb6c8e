import pytest

from claimtie.gates.code import check_tool_source


def failures(body):
    source = (
        f"import numpy as np\n\ndef measure(xs, ys, name='a', seed=0):\n"
        f"    rng = np.random.default_rng(seed)\n    {body}\n"
    )
    return [found.rule for found in check_tool_source("tool.py", source) if found.severity == "fail"]


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("return {'degree': rng.normal(0.04, 0.002)}", "simulated-result"),
        ("import hashlib; return 0.7 + int(hashlib.md5(b'a').hexdigest(), 16) % 9 / 99", "simulated-result"),
        ("return 0.87", "typed-result"),
        ("return {'accuracy': 0.87, 'n': len(xs)}", "typed-result"),
        (
            "try:\n        return np.polyfit(xs, ys, 1)[0]\n    except ValueError:\n        return 0.31",
            "fallback-result",
        ),
        ("return np.mean(xs == ys) + (0.05 if name == 'ours' else 0)", "padded-score"),
        ("return np.mean(xs == ys) + rng.uniform(0, 0.03)", "padded-score"),
    ],
)
def test_an_invented_return_value_fails(body, rule):
    assert failures(body) == [rule]


@pytest.mark.parametrize(
    "body",
    [
        "import hashlib; h = hashlib.sha256(); h.update(xs); return {'sum': h.hexdigest(), 'crc': hash(ys)}",
        "return np.std([np.mean(rng.choice(xs, len(xs))) for _ in range(999)])",
        "return np.mean([np.mean(xs[rng.integers(0, len(xs), len(xs))]) for _ in range(999)])",
        "return {'p': np.mean([abs(np.mean(xs * rng.choice([-1, 1], len(xs)))) > abs(np.mean(xs)) "
        "for _ in range(99)])}",
        "return {'mean': np.mean(xs), 'confidence': 0.95, 'mdp': 4.29 / np.sqrt(len(xs))}",
    ],
)
def test_resampling_and_physical_constants_pass(body):
    assert failures(body) == []
