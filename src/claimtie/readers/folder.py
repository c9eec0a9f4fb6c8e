"""Confined access to the files of an untrusted folder."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from claimtie.schema.errors import UnreadableError
from claimtie.schema.inventory import Unread
from claimtie.store.decoding import decode as decode

MAX_WHOLE_BYTES = 100 * 2**20  # parsed whole, a file takes up to ten times its size in memory
MAX_STREAMED_BYTES = 8 * 2**30  # logs and tables, which take minutes at this size but little memory
MAX_LINE_CHARACTERS = 16 * 2**20
BLOCK_CHARACTERS = 2**20
MAX_ARCHIVE_BYTES = 2**30  # unpacked


@contextmanager
def parsing(format_name: str) -> Iterator[None]:
    """Whatever a parser raises on a damaged file becomes an UnreadableError."""
    try:
        yield
    except UnreadableError:
        raise
    except RecursionError as error:
        raise UnreadableError("it is nested too deeply") from error
    except Exception as error:  # libraries for binary formats raise every kind on damaged input
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise UnreadableError(f"it cannot be read as {format_name}: {cause}") from error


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

    def has(self, file: str) -> bool:
        """Whether it is a regular file within the project."""
        try:
            self.locate(file, MAX_STREAMED_BYTES)
        except UnreadableError:
            return False
        return True

    def blocks(self, file: str) -> Iterator[str]:
        """The decoded text in runs of whole lines, each ended by a line feed, however large the file."""
        try:
            path = self.locate(file, MAX_STREAMED_BYTES)
            with path.open("rb") as stream:
                encoding = decode(stream.read(BLOCK_CHARACTERS))[1]
            with path.open(encoding=encoding, errors="replace") as text:
                while block := text.read(BLOCK_CHARACTERS):
                    yield block + text.readline(MAX_LINE_CHARACTERS)
        except OSError as error:
            raise UnreadableError(error.strerror or str(error)) from error

    def archive(self, file: str, limit: int = MAX_ARCHIVE_BYTES) -> Path:
        """The path of a zip file that is safe to unpack."""
        import zipfile

        path = self.locate(file, limit)
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > limit:
                raise UnreadableError(f"it unpacks past the limit of {limit // 2**20} MiB")
        return path

    def content(self, file: str) -> bytes:
        try:
            return self.locate(file).read_bytes()
        except OSError as error:
            raise UnreadableError(error.strerror or str(error)) from error

    def text(self, file: str, keep: bool = True) -> str:
        """The decoded text, with its line ends as saved. With `keep`, later calls do not read it again."""
        text = self._texts.get(file) or decode(self.content(file))[0]
        if keep:
            self._texts[file] = text
        return text

    @contextmanager
    def reading(self, file: str) -> Iterator[None]:
        """List `file` as unread if the block cannot read it, and go on."""
        try:
            yield
        except UnreadableError as error:
            self.unread.setdefault(file, Unread(file=file, reason=str(error)))
        except RecursionError:
            self.unread.setdefault(file, Unread(file=file, reason="it is nested too deeply"))
