"""claimtie doctor"""

import platform
import shutil
from collections.abc import Iterator
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from pydantic import BaseModel
from rich.table import Table
from rich.text import Text

from claimtie import providers, sandbox
from claimtie.cli.console import show, show_json
from claimtie.reports.text import one_line
from claimtie.schema.errors import ClaimtieError
from claimtie.store.config import config_file, load_config
from claimtie.store.folders import state_dir
from claimtie.store.locks import locked
from claimtie.store.skills import CLIENT_FOLDERS, skills

EXTRAS = {
    "xlsx": "python_calamine",
    "parquet": "pyarrow",
    "tensorboard": "tensorboardX",
    "dask": "distributed",
    "ixpe": "astroquery",
    "phm": "sklearn",
}


class Item(BaseModel):
    name: str
    ok: bool
    detail: str
    """What was found, or the fix."""


class Checkup(BaseModel):
    schema_version: Literal[1] = 1
    items: list[Item]


def doctor(*, json: bool = False) -> int:
    """Show what is installed and configured, and the fix for what is not. It calls no model.

    Parameters
    ----------
    json
        Print JSON.
    """
    own = Item(
        name="claimtie", ok=True, detail=f"{version('claimtie')} on Python {platform.python_version()}"
    )
    checkup = Checkup(items=[own, _state(), *_config(), _sandbox(), _latex(), *_skills(), *_extras()])
    if json:
        show_json(checkup)
        return 0
    table = Table.grid(padding=(0, 2))
    for _ in range(3):
        table.add_column(overflow="fold")
    for item in checkup.items:
        mark = Text("ok", "green") if item.ok else Text("no", "yellow")
        table.add_row(mark, Text(one_line(item.name)), Text(one_line(item.detail)))
    show(table)
    return 0


def _state() -> Item:
    try:
        with locked(state_dir()):
            return Item(name="state folder", ok=True, detail=str(state_dir()))
    except ClaimtieError as error:
        return Item(name="state folder", ok=False, detail=str(error))


def _config() -> Iterator[Item]:
    try:
        config = load_config()
    except ClaimtieError as error:
        yield Item(name="config", ok=False, detail=str(error))
        return
    absent = "" if config_file().exists() else " (absent, so the defaults hold)"
    yield Item(name="config", ok=True, detail=f"{config_file()}{absent}")
    for spec in dict.fromkeys([*config.reviewer, *config.models.auto]):
        if spec not in {"none", "auto"}:
            try:
                problem = providers.why_unavailable(spec, config.models)
            except ClaimtieError as error:
                problem = str(error)
            yield Item(name=f"reviewer {spec}", ok=problem is None, detail=problem or "available")


def _sandbox() -> Item:
    try:
        return Item(name="sandbox", ok=True, detail=sandbox.backend())
    except sandbox.SandboxUnavailableError as error:
        return Item(name="sandbox", ok=False, detail=str(error))


def _latex() -> Item:
    program = shutil.which("pdflatex")
    fix = "install TeX Live, so that heal can check that a paper still compiles"
    return Item(name="pdflatex", ok=program is not None, detail=program or fix)


def _skills() -> Iterator[Item]:
    for client in CLIENT_FOLDERS:
        places = [
            place
            for place, project in (("this project", Path.cwd()), ("this user", None))
            if all(skill.state == "current" for skill in skills([client], project))
        ]
        detail = f"installed for {' and '.join(places)}" if places else "run `claimtie skill install`"
        yield Item(name=f"skills for {client}", ok=bool(places), detail=detail)


def _extras() -> Iterator[Item]:
    for extra, module in EXTRAS.items():
        found = find_spec(module) is not None
        detail = "installed" if found else f'run `pip install ".[{extra}]"` in a clone'
        yield Item(name=f"extra {extra}", ok=found, detail=detail)
