"""Gates the shipped tools: `python -m claimtie.toolkit.ship [--pin] [--no-gates] [GROUP or NAME]...`"""

import sys
from pathlib import Path

from cyclopts import App

from claimtie.schema.errors import ClaimtieError
from claimtie.schema.tool import PINS
from claimtie.store.atomic import write_atomic
from claimtie.toolkit import shipped
from claimtie.toolkit.checking import check
from claimtie.toolkit.freezing import freeze
from claimtie.toolkit.workspace import UntrustedError, Workspace

app = App(result_action="sys_exit")


@app.default
def ship(*names: str, pin: bool = False, gates: bool = True) -> int:
    """Exit 1 unless each shipped tool has its pinned hash and passes the gates.

    Parameters
    ----------
    names
        Groups or tools. All of them by default.
    pin
        First write the current hashes.
    gates
        Run the gates, and not only the comparison of hashes.
    """
    every = shipped.folders().values()
    folders = [folder for folder in every if not names or {folder.name, folder.parent.name} & set(names)]
    if not folders:
        sys.exit(f"no shipped tool or group is called {', '.join(names)}")
    workspace = Workspace(shipped.ROOT / "none")
    # Each round settles the tools whose imports were settled in the one before.
    while pin and sum(_pin(workspace, folder) for folder in folders):
        pass
    failed = 0
    for folder in folders:
        try:
            tool = workspace.trusted(folder.name)
            problems = [str(failure) for failure in check(workspace, tool).failures] if gates else []
        except ClaimtieError as error:
            problems = [str(error)]
        print(f"{'FAIL' if problems else 'ok  '} {folder.parent.name}/{folder.name}", *problems, sep="\n  ")
        failed += bool(problems)
    return int(failed > 0)


def _pin(workspace: Workspace, folder: Path) -> bool:
    """Whether its hash changed."""
    try:
        workspace.pin(folder)
    except UntrustedError:
        return False
    pins = shipped.pins(folder.parent)
    present = {name: pinned for name, pinned in pins.tools.items() if (folder.parent / name).is_dir()}
    tools = dict(sorted({**present, folder.name: freeze(folder).hash}.items()))
    changed, pins.tools = tools != pins.tools, tools
    write_atomic(folder.parent / PINS, pins.model_dump_json(indent=2) + "\n")
    return changed


if __name__ == "__main__":
    app()
