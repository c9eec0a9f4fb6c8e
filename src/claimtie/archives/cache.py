"""Folders of downloaded files, each with a manifest of hashes. A broken download goes on where it stopped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

import requests
from pydantic import BaseModel

from claimtie.store.atomic import write_atomic
from claimtie.store.hashes import hash_file
from claimtie.store.locks import locked
from claimtie.store.versioned import load

BLOCK_BYTES = 2**16
MEGABYTE = 10**6


class Download(BaseModel):
    url: str
    stamp: str = ""
    """The server's ETag or date. An archive may replace a file in place."""
    hash: str = ""
    """Empty until the file is whole."""


class Manifest(BaseModel):
    version: int = 1
    files: dict[str, Download] = {}


@dataclass(frozen=True)
class Cached:
    folder: Path

    @property
    def _manifest(self) -> Path:
        return self.folder.with_name(f"{self.folder.name}.json")

    def is_whole(self) -> bool:
        files = self._read().files
        return bool(files) and all(self._intact(name, download) for name, download in files.items())

    def fill(self, urls: Sequence[str], session: requests.Session, progress: Callable[[str], None]) -> None:
        """Make the folder hold exactly these files. Raises what `requests` raises."""
        with locked(self.folder):
            known = self._read().files
            names = {url.rpartition("/")[2]: url for url in urls}
            manifest = Manifest(
                files={name: known.get(name, Download(url=url)) for name, url in names.items()}
            )
            self.folder.mkdir(parents=True, exist_ok=True)
            for name in known.keys() - names.keys():
                (self.folder / name).unlink(missing_ok=True)
            for name, download in manifest.files.items():
                if not self._intact(name, download):
                    download.url = names[name]
                    self._download(name, manifest, session, progress)
            write_atomic(self._manifest, manifest.model_dump_json(indent=2))

    def _download(
        self, name: str, manifest: Manifest, session: requests.Session, progress: Callable[[str], None]
    ) -> None:
        download, partial = manifest.files[name], self.folder.with_name(f"{name}.partial")
        # One byte is asked for again, since a range that starts at the end of a file is an error.
        start = max(partial.stat().st_size - 1, 0) if partial.exists() and download.stamp else 0
        resume = {"Range": f"bytes={start}-", "If-Range": download.stamp} if start else {}
        with session.get(
            download.url, headers={"Accept-Encoding": "identity", **resume}, stream=True
        ) as response:
            response.raise_for_status()
            start = start if response.status_code == HTTPStatus.PARTIAL_CONTENT else 0
            download.stamp = response.headers.get("ETag") or response.headers.get("Last-Modified", "")
            download.hash = ""
            total = start + int(response.headers.get("Content-Length", 0))
            with partial.open("ab") as file:
                file.truncate(start)
                write_atomic(self._manifest, manifest.model_dump_json(indent=2))
                for block in response.iter_content(BLOCK_BYTES):
                    start += file.write(block)
                    progress(f"downloading {name}: {start / MEGABYTE:.0f} of {total / MEGABYTE:.0f} MB")
        download.hash = hash_file(partial)
        partial.replace(self.folder / name)

    def _read(self) -> Manifest:
        return load(self._manifest, Manifest) if self._manifest.exists() else Manifest()

    def _intact(self, name: str, download: Download) -> bool:
        return (self.folder / name).is_file() and hash_file(self.folder / name) == download.hash
