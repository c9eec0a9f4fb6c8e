"""Faults of `codex` and `claude`, played by shell scripts. test_real_clients.py runs the real ones."""

import json
import os

import pytest

from tests.agents.reviewer.cases import FILES, answer, review

pytestmark = pytest.mark.needs("sh")


@pytest.fixture
def install(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))

    def script(name, body):
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\nPATH={os.defpath}\n{body}\n")
        (tmp_path / "bin" / name).chmod(0o755)

    return script


def codex_says(*items):
    reading = {"type": "command_execution", "command": "sh -c 'cat *.md run.py results/*'", "exit_code": 0}
    items = [reading, *items, {"type": "agent_message", "text": json.dumps(answer())}]
    events = [{"type": "item.completed", "item": item} for item in items]
    events.append({"type": "turn.completed", "usage": {"input_tokens": 9, "output_tokens": 1}})
    return "\n".join(["cat <<'END'", *map(json.dumps, events), "END"])


@pytest.mark.parametrize("program", ["codex", "claude"])
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (None, "not on PATH"),
        ("echo Not logged in >&2; exit 1", "login`"),
        ("sleep 60", "timed out"),
        ("echo All is well, PASS", "All is well"),
        ("""echo '{"type": "item.completed"}'; echo '{"type": "assistant"}'""", "not a model's reply"),
    ],
)
def test_a_failing_client_is_unavailable_and_no_other_is_tried(
    write_project, install, monkeypatch, program, body, cause
):
    monkeypatch.setenv("CLAIMTIE_MODELS__TIMEOUT", "0.1" if body == "sleep 60" else "30")
    if body:
        install(program, body)
    result, _ = review(write_project(FILES), program, executor="human")
    assert result.status == "REVIEW_UNAVAILABLE" and cause in result.reason
    assert [attempt.spec for attempt in result.attempts] == [program]


def test_auto_picks_another_family_and_says_which(write_project, install):
    root = write_project(FILES)
    install("codex", codex_says())
    result, _ = review(root, "auto")
    assert result.independent and result.notices == ["auto picked codex as the reviewer"]
    result, _ = review(root, "auto", executor="gpt-5.5")
    assert result.status == "REVIEW_UNAVAILABLE"
    assert all(
        cause in result.reason for cause in ("its family is openai", "not on PATH", "ANTHROPIC_API_KEY")
    )


def test_the_model_that_answered_decides_the_family(write_project, install, tmp_path):
    install("codex", codex_says({"type": "error", "message": "model rerouted: gpt-5.5 -> claude-opus-5 (x)"}))
    assert not review(write_project(FILES), "codex/gpt-5.5")[0].independent
    install("codex", codex_says())
    (tmp_path / "config.toml").write_text('model = "deepseek-v4"')
    assert review(write_project(FILES), "codex")[0].opinions[0].family == "deepseek"
