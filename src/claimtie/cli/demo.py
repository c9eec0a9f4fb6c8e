"""claimtie demo"""

from pathlib import Path

import claimtie
from claimtie.cli.console import show, show_json, tell

EXAMPLE = "sensor-drift"
EXECUTOR = "claude"


def demo(*, out: Path | None = None, json: bool = False) -> int:
    """Audit a bundled example, with a replayed review. It needs no key and no network.

    Parameters
    ----------
    out
        A folder for the reports. By default none is written.
    json
        Print only the report, as JSON.
    """
    project, cassette = _bundled()
    report = claimtie.audit(project, executor=EXECUTOR, replay=cassette, out=out)
    models = " and ".join(str(opinion.model) for opinion in report.review.opinions)
    note = (
        f"This audits the example in {project}. The gates run now. "
        f"The review is a replay of real answers by {models}: no model is called."
    )
    if json:
        tell(note)
        show_json(report)
    else:
        from claimtie.reports import terminal

        show(f"{note}\n")
        show(terminal.render(report))
        show("\nNow your own project: claimtie audit PATH")
    return 0


def _bundled() -> tuple[Path, Path]:
    """In a wheel both lie inside the package, and in a checkout at its root."""
    package = Path(claimtie.__file__).parent
    if (package / "demo").is_dir():
        return package / "demo" / EXAMPLE, package / "demo" / f"{EXAMPLE}.json"
    checkout = package.parents[1]
    return checkout / "examples" / EXAMPLE, checkout / "cassettes" / "demo" / f"{EXAMPLE}.json"
