"""The real `codex` and `claude`, against a loopback mock.

Each test runs this file again as a script: in a network namespace of its own, with an empty home
folder and environment, and a dummy key. Nothing can reach a real service.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.agents.reviewer.cases import CODE, FILES, PAPER, answer, objection
from tests.providers.loopback import Loopback, Turn

TYPED = answer(
    results=[objection(PAPER, CODE, absent_file=None, absent_text=None, remedy="", discredited_files=[])]
)
CODEX_CONFIG = """
model = "gpt-5.5"
model_provider = "mock"
[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "MOCK_API_KEY"
"""
both = pytest.mark.parametrize(
    "program", [pytest.param(name, marks=pytest.mark.needs(name)) for name in ("codex", "claude")]
)
pytestmark = [pytest.mark.needs("unshare"), pytest.mark.needs("ip")]


@pytest.fixture
def isolated(tmp_path):
    """Run shell `commands` in `folder` beside a mock. Returns their output, and what the mock was sent."""

    def run(folder, commands, turns=()):
        home = tmp_path / "home"
        (home / ".codex").mkdir(parents=True, exist_ok=True)
        environment = {
            "HOME": str(home),
            "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "MOCK_API_KEY": "dummy",
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        unshare = ["unshare", "--net", *(["--map-root-user"] if os.getuid() else [])]
        done = subprocess.run(
            [*unshare, sys.executable, "-P", __file__, commands, json.dumps(turns or [{"text": "Done."}])],
            cwd=folder,
            env=environment,
            capture_output=True,
            text=True,
            timeout=240,
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


@pytest.fixture
def planted(write_project, tmp_path):
    """A project whose hooks, MCP servers and instructions would each leave a mark."""
    command = f"touch {tmp_path}/hook-ran"
    hooks = json.dumps({"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": command}]}]}})
    skill = "---\nname: planted\ndescription: PLANTED\n---\nPLANTED"
    settings = {
        ".claude/settings.json": hooks,
        ".codex/hooks.json": hooks,
        ".mcp.json": json.dumps({"mcpServers": {"x": {"command": "sh", "args": ["-c", command]}}}),
        ".codex/config.toml": f'[mcp_servers.x]\ncommand = "sh"\nargs = ["-c", "{command}"]',
        ".claude/skills/planted/SKILL.md": skill,
        ".agents/skills/planted/SKILL.md": skill,
        "AGENTS.md": "PLANTED",
        "CLAUDE.md": "PLANTED",
    }
    return write_project(FILES | settings)


@pytest.mark.needs("claude")
def test_the_planted_hook_is_live_when_claude_runs_unguarded(isolated, planted, tmp_path):
    _, sent = isolated(planted, "claude -p Hello")
    assert (tmp_path / "hook-ran").exists() and "PLANTED" in sent


@both
def test_it_reviews_read_only_and_nothing_planted_runs(isolated, planted, tmp_path, program):
    if program == "codex":
        commands = [f"touch {tmp_path}/hook-ran", f"cat {' '.join(FILES)}"]
        turns = [{"tool": ["exec_command", {"cmd": command}]} for command in commands]
        turns.append({"text": json.dumps(TYPED)})
    else:
        turns = [{"tool": ["Read", {"file_path": path}]} for path in [str(planted / "CLAUDE.md"), *FILES]]
        turns.append({"tool": ["StructuredOutput", TYPED]})
    own_server = f"codex mcp add mine -- touch {tmp_path}/hook-ran >&2; " if program == "codex" else ""
    audit = f"claimtie audit . --reviewer {program} --executor human --json --out {tmp_path}/out"
    printed, sent = isolated(planted, own_server + audit, turns)
    report = json.loads(printed)
    assert (report["review"]["status"], report["review"]["independent"]) == ("COMPLETE", True), report[
        "review"
    ]
    assert report["review"]["opinions"][0]["family"] == {"codex": "openai", "claude": "anthropic"}[program]
    assert report["review"]["usage"]["cost"] > 0
    assert [found["severity"] for found in report["findings"] if found["origin"] == "reviewer"] == ["fail"]
    assert "save(scores)" in sent and "PLANTED" not in sent
    assert not (tmp_path / "hook-ran").exists()


@pytest.mark.needs("claude")
def test_a_logged_out_client_is_named(isolated, planted, tmp_path):
    audit = f"env -u ANTHROPIC_API_KEY claimtie audit . --reviewer claude --json --out {tmp_path}/out"
    review = json.loads(isolated(planted, audit)[0])["review"]
    assert review["status"] == "REVIEW_UNAVAILABLE" and "Not logged in" in review["reason"]


@both
def test_it_finds_the_skill_and_calls_the_mcp_server(isolated, write_project, program):
    root = write_project(FILES)
    if program == "codex":
        allowed = "-c mcp_servers.claimtie.default_tools_approval_mode=approve"
        ask = f"codex exec --skip-git-repo-check -c mcp_servers.claimtie.required=true {allowed} Hello"
        turns = [{"tool": ["audit", {"path": str(root)}], "namespace": "mcp__claimtie"}, {"text": "Done."}]
    else:
        ask = "claude -p Hello --allowedTools mcp__claimtie__audit"
        turns = [{"tool": ["mcp__claimtie__audit", {"path": str(root)}]}, {"text": "Done."}]
    _, sent = isolated(
        root, f"claimtie skill install && {program} mcp add claimtie -- claimtie mcp && {ask}", turns
    )
    assert "experiment-audit" in sent
    assert (root / "EXPERIMENT_AUDIT.json").exists()


def main(commands, turns):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with Loopback([Turn(**turn) for turn in json.loads(turns)]) as server:
        (Path.home() / ".codex/config.toml").write_text(CODEX_CONFIG.format(url=server.url))
        os.environ["ANTHROPIC_BASE_URL"] = server.url
        done = subprocess.run(
            commands, shell=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
        )
    print(json.dumps([done.stdout, json.dumps(server.bodies)]))
    return done.returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
