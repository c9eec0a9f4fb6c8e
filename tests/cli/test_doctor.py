import json

import pytest

from claimtie.store.config import config_file


@pytest.fixture
def items(claimtie):
    return lambda: {item["name"]: item for item in json.loads(claimtie("doctor", "--json")[1])["items"]}


def write_config(text):
    config_file().parent.mkdir(parents=True)
    config_file().write_text(text, encoding="utf-8-sig")


def test_a_configured_reviewer_names_its_missing_key(items, monkeypatch):
    write_config('reviewer = "anthropic/claude-x"\n')
    assert "ANTHROPIC_API_KEY" in items()["reviewer anthropic/claude-x"]["detail"]
    monkeypatch.setenv("CLAIMTIE_REVIEWER", "manual")
    assert "reviewer anthropic/claude-x" not in items()


@pytest.mark.parametrize(
    ("text", "cause"), [("reviwer = 1", "reviwer"), ("reviewer =", "line 1"), ("schema_version = 2", "newer")]
)
def test_a_bad_config_names_its_fault(items, text, cause):
    write_config(text + "\n")
    config = items()["config"]
    assert (config["ok"], cause in config["detail"]) == (False, True)
