import json
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "sensor-drift"


def test_the_demo_finds_the_flaws_and_says_that_it_replays(claimtie):
    code, printed, said = claimtie("demo", "--json")
    report = json.loads(printed)
    assert code == 0 and "replay" in said
    assert (report["overall_verdict"], report["review"]["source"]) == ("fail", "replay")
    assert {finding["origin"] for finding in report["findings"]} == {"gate", "reviewer"}
    assert not (EXAMPLE / "EXPERIMENT_AUDIT.json").exists()


def test_the_recording_holds_both_models_and_the_current_prompt(claimtie):
    review = json.loads(claimtie("demo", "--json")[1])["review"]
    assert {opinion["family"] for opinion in review["opinions"]} == {"anthropic", "ibm"}
    assert all(opinion["quotes_verified"] > 0 for opinion in review["opinions"])
    assert not any("older" in notice for notice in review["notices"])


def test_the_examples_results_are_what_its_code_writes(tmp_path):
    copy = shutil.copytree(EXAMPLE, tmp_path / "copy")
    (copy / "results/metrics.json").unlink()
    subprocess.run([sys.executable, "run.py"], cwd=copy, check=True)
    assert (copy / "results/metrics.json").read_text() == (EXAMPLE / "results/metrics.json").read_text()
