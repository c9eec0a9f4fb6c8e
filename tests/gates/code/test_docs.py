from importlib import import_module
from pathlib import Path

from claimtie.gates.code import RULES


def test_every_rule_has_its_entry():
    page = (Path(__file__).parents[3] / "docs" / "rules.md").read_text(encoding="utf-8")
    entries = {entry.partition("\n")[0]: entry for entry in page.split("\n### ")}
    for module in RULES:
        entry = entries[import_module(f"claimtie.gates.{module}").RULE.id]
        assert "**Remedy:**" in entry
        assert "**Limits:**" in entry
