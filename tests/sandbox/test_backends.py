"""Docker is a script here, which records how it was called."""

import pytest

from claimtie import sandbox


@pytest.fixture
def docker(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(exit_code):
        script = tmp_path / "docker"
        script.write_text(
            f'#!/bin/sh\nprintf "%s\\n" "$@" >> {tmp_path}/calls\necho said\nexit {exit_code}\n'
        )
        script.chmod(0o755)
        return tmp_path / "calls"

    return install


def test_without_a_sandbox_it_refuses_and_says_how_to_get_one(docker):
    with pytest.raises(sandbox.SandboxUnavailableError, match=r"apt install bubblewrap.*Docker"):
        sandbox.run(["python", "-V"])


def test_docker_gets_the_same_walls(docker, write_project):
    calls, data = docker(0), write_project({}, "a,b")
    assert sandbox.run(["python", "-V"], read_only={"/data": data}).stdout == "said\n"
    words = calls.read_text().splitlines()
    assert {"--network=none", "--read-only", "--cap-drop=ALL", "--memory=4096m", "--pull=never"} <= set(words)
    assert f'--mount=type=bind,"source={data}",target=/data,readonly' in words
    assert words[-3:-1] == ["rm", "--force"]


def test_docker_s_own_failure_is_not_the_code_s(docker):
    docker(125)
    with pytest.raises(sandbox.SandboxUnavailableError, match="docker pull"):
        sandbox.run(["python", "-V"])
