"""claimtie explain"""

from pathlib import Path

from claimtie.cli.console import show
from claimtie.graph.explain import explain_text


def explain(path: Path, claim: str, /, *, paper: Path | None = None) -> int:
    """Show why a number got its status: the candidates, the derivation and the rounding.

    Parameters
    ----------
    path
        The project's folder.
    claim
        A claim's id, such as C7, or FILE:LINE for every claim on that line.
    paper
        The manuscript. By default that of the last audit, or else the one that an audit would pick.
    """
    show(explain_text(path, claim, paper))
    return 0
