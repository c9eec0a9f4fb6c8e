"""Confined access to the files of an untrusted folder."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from charset_normalizer import from_bytes

from claimtie.schema.errors import UnreadableError
from claimtie.schema.inventory import Unread

MAX_WHOLE_BYTES = 100 * 2**20  # parsed whole, a file takes up to ten times its size in memory


def decode(content: bytes) -> tuple[str, str]:
    """The text, and the encoding that it was saved in."""
    match = from_bytes(content, preemptive_behaviour=False).best()
    if match is None:
        raise UnreadableError("it is not text")
    return str(match), match.encoding


class Folder:
    """Reads regular files under `root` only, and remembers those that could not be read."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.unread: dict[str, Unread] = {}
        self._texts: dict[str, str] = {}

    def locate(self, file: str, limit: int = MAX_WHOLE_BYTES) -> Path:
        try:
            path = (self.root / file).resolve()
            if not path.is_relative_to(self.root):
                raise UnreadableError("it leads out of the project")
            status = path.stat()
        except (OSError, RuntimeError, ValueError) as error:
            raise UnreadableError(getattr(error, "strerror", None) or "it is not a usable path") from error
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("it is not a regular file")
        if status.st_size > limit:
            raise UnreadableError(f"it is past the size limit of {limit // 2**20} MiB")
        return path

    def content(self, file: str) -> bytes:
        try:
            return self.locate(file).read_bytes()
        except OSError as error:
            raise UnreadableError(error.strerror or str(error)) from error

    def text(self, file: str) -> str:
        """The decoded text, with its line ends as saved."""
        if file not in self._texts:
            self._texts[file] = decode(self.content(file))[0]
        return self._texts[file]

    @contextmanager
    def reading(self, file: str) -> Iterator[None]:
        """List `file` as unread if the block cannot read it, and go on."""
        try:
            yield
        except UnreadableError as error:
            self.unread.setdefault(file, Unread(file=file, reason=str(error)))
        except RecursionError:
            self.unread.setdefault(file, Unread(file=file, reason="it is nested too deeply"))
