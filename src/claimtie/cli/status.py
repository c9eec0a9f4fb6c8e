"""claimtie status"""

from pathlib import Path

from claimtie.cli.console import show, show_json
from claimtie.graph.status import audit_status
from claimtie.reports.text import one_line


def status(path: Path = Path(), /, *, json: bool = False) -> int:
    """Say whether the last audit is current, stale or absent.

    Parameters
    ----------
    path
        The project's folder.
    json
        Print JSON, with the tag of every claim.
    """
    result = audit_status(path)
    if json:
        show_json(result)
        return 0
    lines = [f"{result.status}: {result.reason}", *(f"  changed: {file}" for file in result.changed)]
    if result.overall_verdict:
        lines.append(f"Audit of {result.date}: {result.overall_verdict}; next step: {result.next_step}.")
    lines += [
        f"  {claim.id} {one_line(f'{claim.file}:{claim.line} {claim.text}')} {claim.tag or 'supported'}"
        for claim in result.claims
    ]
    show("\n".join(lines))
    return 0
