import csv
from xml.etree import ElementTree

import pytest

from benchmarks.seeded.__main__ import main


@pytest.mark.needs("bwrap", "git")
def test_the_replay_gives_the_frozen_figures_and_exports_them(tmp_path, capsys):
    assert main(out=tmp_path) == 0, capsys.readouterr().out
    with (tmp_path / "ablation.csv").open(newline="") as file:
        stages = {row["stage"]: row for row in csv.DictReader(file)}
    assert stages["full healing"]["over-correction"] == "0.000"
    f1 = stages["full healing"]["F1"]
    assert f1 in (tmp_path / "ablation.tex").read_text()
    assert f1 in ElementTree.parse(tmp_path / "ablation.svg").getroot().itertext()
    assert "dummy-baseline" in (tmp_path / "dashboard.html").read_text()
