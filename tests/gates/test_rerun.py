import pytest

import claimtie as library

pytestmark = pytest.mark.needs("bwrap")

PAPER = "# Study\n\n## Results\n\nThe forest reaches an accuracy of 0.913.\n"
SCRIPT = """import json, random, time
{before}
with open("results/metrics.json", "w") as file:
    json.dump({{"forest": {{"accuracy": {value}, "seconds": time.time()}}}}, file)
"""


@pytest.fixture
def rerun(write_project):
    def run(value="0.9132", before="", files=None, **options):
        shipped = '{"forest": {"accuracy": 0.9132, "seconds": 3.5}}'
        script = SCRIPT.format(before=before, value=value)
        root = write_project(
            {"paper.md": PAPER, "results/metrics.json": shipped, "fit.py": script, **(files or {})}
        )
        report = library.audit(root, run=True, **options)
        assert (root / "results/metrics.json").read_text() == shipped
        return report.run, [finding for finding in report.findings if finding.origin == "run"]

    return run


def test_equal_results_are_reproduced_whatever_the_timings(rerun):
    run, findings = rerun()
    assert (run.status, run.runs, run.files, findings) == ("REPRODUCED", 1, ["results/metrics.json"], [])


def test_noise_is_allowed_for(rerun):
    assert rerun("0.9132 + random.uniform(0.006, 0.016)")[0].status == "REPRODUCED"


def test_a_steady_other_result_fails_the_claim(rerun):
    run, [finding] = rerun("0.71")
    assert (run.status, finding.severity, finding.claims) == ("DIFFERS", "fail", ["C1"])


def test_a_small_difference_is_no_proof(rerun):
    run, [finding] = rerun("0.895")
    assert (run.status, finding.severity) == ("DIFFERS", "warn")


def test_a_broken_import_is_blocked_at_its_line(rerun):
    run, [finding] = rerun(before="import absent_package")
    assert (run.status, "absent_package" in run.reason) == ("BLOCKED", True)
    assert str(finding.locations[0]) == "fit.py:2"


def test_a_slow_run_times_out(rerun):
    assert rerun(before="time.sleep(60)", timeout=0.3)[0].status == "TIMEOUT"


def test_a_shipped_file_cannot_reproduce_itself(rerun):
    assert rerun(command="true")[0].status == "BLOCKED"
    run, _ = rerun("old", before='old = json.load(open("results/metrics.json"))["forest"]["accuracy"]')
    assert run.status == "BLOCKED"


def test_the_copy_holds_no_secret_files(rerun):
    run, _ = rerun(before='open(".env")', files={".env": "TOKEN=x"})
    assert (run.status, "FileNotFoundError" in run.reason) == ("BLOCKED", True)


def test_without_a_sandbox_it_refuses(rerun, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(library.ClaimtieError, match="install bubblewrap"):
        rerun()
