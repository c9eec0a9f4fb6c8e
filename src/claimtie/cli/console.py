"""Results go to stdout; errors and progress go to stderr."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from pydantic import BaseModel

from claimtie.reports.text import printable

if TYPE_CHECKING:
    from rich.console import RenderableType


def show(renderable: "RenderableType") -> None:
    """Print to stdout. A plain string is never read as markup."""
    from rich.console import Console

    console = Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 110)
    with console.capture() as captured:
        plain = isinstance(renderable, str)
        console.print(printable(str(renderable)) if plain else renderable, soft_wrap=plain)
    print("\n".join(line.rstrip(" ") for line in captured.get().removesuffix("\n").split("\n")))


def show_json(model: BaseModel) -> None:
    print(model.model_dump_json(indent=2, ensure_ascii=True))


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def complain(message: str) -> None:
    tell(f"claimtie: {message}")


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Yields a function that names the current step, shown beside a spinner on a terminal."""
    if not sys.stderr.isatty():
        yield lambda step: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("") as status:
        yield lambda step: status.update(Text(printable(step)))
