import pytest
import yaml


@pytest.fixture
def here(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    return tmp_path / "project"


def test_install_serves_both_clients_and_uninstall_undoes_it(claimtie, here):
    assert claimtie("skill", "install")[0] == claimtie("skill", "install")[0] == 0
    for client in (".claude", ".agents"):
        assert "--reviewer auto" in (here / client / "skills/experiment-audit/SKILL.md").read_text()
    for skill in here.rglob("SKILL.md"):
        assert yaml.safe_load(skill.read_text().split("---")[1])["name"] == skill.parent.name
    claimtie("skill", "uninstall")
    assert not [path for path in here.rglob("*") if path.is_file()]


def test_install_for_one_client_of_the_user(claimtie, here):
    claimtie("skill", "install", "--user", "--client", "codex")
    assert [path.name for path in (here.parent / "home").iterdir()] == [".agents"]
    assert not list(here.iterdir())


def test_a_linked_skill_is_kept_unless_forced_and_then_restored(claimtie, here, write_project):
    theirs = write_project({"SKILL.md": "theirs"}, "theirs")
    link = here / ".claude/skills/experiment-audit"
    link.parent.mkdir(parents=True)
    link.symlink_to(theirs)
    code, _, error = claimtie("skill", "install")
    assert (code, "--force" in error, link.is_symlink()) == (2, True, True)
    assert (claimtie("skill", "install", "--force")[0], link.is_symlink()) == (0, False)
    claimtie("skill", "uninstall")
    assert (link.is_symlink(), (link / "SKILL.md").read_text()) == (True, "theirs")


def test_an_edited_skill_survives(claimtie, here):
    claimtie("skill", "install")
    skill = here / ".agents/skills/experiment-audit/SKILL.md"
    skill.write_text("mine")
    claimtie("skill", "install")
    claimtie("skill", "uninstall")
    assert skill.read_text() == "mine"
