"""IXPE's level-2 events and calibration, from HEASARC.

astroquery searches and locates. Its own download takes a whole observation as one tar, cannot resume,
and unpacks it as fully trusted, so the few files that are needed are fetched one by one.
"""

import os
import re
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import requests
from astropy.table import Table
from astroquery.heasarc import HeasarcClass
from pyvo.dal import DALAccessError
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from claimtie.archives import UnavailableError
from claimtie.archives.cache import Cached
from claimtie.schema.errors import ClaimtieError
from claimtie.store.folders import state_dir

SERVER = "https://heasarc.gsfc.nasa.gov"
TIMEOUT_SECONDS = 60
CATALOGUE = "ixmaster"
MJD_ZERO = date(1858, 11, 17)
OBSID = re.compile(r"\d{8}")
EVENTS = re.compile(r'href="(ixpe\d{8}_det([123])_evt2_v\d+\.fits(?:\.gz)?(?:\.gpg)?)"')
RESPONSES = {
    "arf": re.compile(r'href="(ixpe_d[123]_\d{8}(?:_alpha075)?_\d+\.arf)"'),
    "modfact": re.compile(r'href="(ixpe_d[123]_\d{8}_mfact(?:_alpha075)?_\d+\.fits)"'),
}
# astropy raises ValueError on a page that is no VOTable, and astroquery on a catalogue that is not listed.
FAULTS = (UnavailableError, requests.RequestException, DALAccessError, ValueError)


def fetch(item: str, progress: Callable[[str], None]) -> dict[str, Path | str]:
    """`item` is an observation's id, a target's name for all its observations, or `responses`."""
    archive = _Archive(progress)
    if item == "responses":
        return {item: archive.folder(item, archive.response_urls)}
    try:
        obsids = [item] if OBSID.fullmatch(item) else sorted(map(str, archive.search("name", item)["obsid"]))
    except FAULTS as error:
        return {item: _cause(error)}
    return {obsid: archive.folder(obsid, archive.event_urls) for obsid in obsids if OBSID.fullmatch(obsid)}


class _Patience(HTTPAdapter):
    """pyvo sets no time limit on its requests."""

    def __init__(self) -> None:
        super().__init__(max_retries=Retry(2, read=False, status_forcelist=(502, 503, 504), backoff_factor=1))
        try:
            self.seconds = float(os.environ.get("CLAIMTIE_ARCHIVE_TIMEOUT") or TIMEOUT_SECONDS)
        except ValueError as error:
            raise ClaimtieError("CLAIMTIE_ARCHIVE_TIMEOUT must be a number of seconds") from error

    def send(self, request: Any, *arguments: Any, **options: Any) -> requests.Response:
        options["timeout"] = self.seconds
        return super().send(request, *arguments, **options)


class _Archive:
    def __init__(self, progress: Callable[[str], None]) -> None:
        self.progress = progress
        self.server = (os.environ.get("CLAIMTIE_HEASARC_URL") or SERVER).rstrip("/")
        self.client = HeasarcClass()
        self.client.VO_URL = f"{self.server}/xamin/vo"
        self.session: requests.Session = self.client._session
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, _Patience())

    def folder(self, name: str, urls: Callable[[str], list[str]]) -> Path | str:
        cached = Cached(state_dir() / "archives" / "ixpe" / name)
        try:
            if not cached.is_whole():
                cached.fill(urls(name), self.session, self.progress)
        except FAULTS as error:
            return _cause(error)
        return cached.folder

    def search(self, column: str, wanted: str) -> Table:
        self.progress(f"searching HEASARC for {wanted}")
        quoted = wanted.replace("'", "''")
        query = f"SELECT __row, obsid, name, public_date FROM {CATALOGUE} WHERE {column} = '{quoted}'"
        rows = self.client.query_tap(query).to_table()
        if not len(rows):
            raise UnavailableError("HEASARC lists no such IXPE observation")
        return rows

    def event_urls(self, obsid: str) -> list[str]:
        rows = self.search("obsid", obsid)[:1]
        (public_mjd,) = rows["public_date"].tolist()
        if public_mjd and (opens := MJD_ZERO + timedelta(days=float(public_mjd))) > date.today():
            raise UnavailableError(f"it is proprietary until {opens}")
        links = self.client.locate_data(rows, catalog_name=CATALOGUE)
        if not len(links) or links["error_message"][0]:
            raise UnavailableError(
                f"HEASARC has no files for it: {', '.join(links['error_message']) or 'no link'}"
            )
        folder = f"{links['access_url'][0].rstrip('/')}/event_l2/"
        newest = {detector: name for name, detector in sorted(self._listed(folder, EVENTS))}
        if any(name.endswith(".gpg") for name in newest.values()):
            raise UnavailableError("it is proprietary: its files are encrypted")
        return [folder + name for name in newest.values()]

    def response_urls(self, name: str) -> list[str]:
        urls = []
        for kind, pattern in RESPONSES.items():
            folder = f"{self.server}/FTP/caldb/data/ixpe/gpd/cpf/{kind}/"
            urls += [folder + file for file in self._listed(folder, pattern)]
        return urls

    def _listed(self, folder: str, pattern: re.Pattern[str]) -> list[Any]:
        response = self.session.get(folder)
        response.raise_for_status()
        if not (found := pattern.findall(response.text)):
            raise UnavailableError(f"{folder} lists none of the expected files")
        return found


def _cause(error: Exception) -> str:
    if isinstance(error, UnavailableError):
        return str(error)
    if "timed out" in str(error):
        return "the archive timed out; run the same command again to go on"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the download broke off; run the same command again to go on"
    # An object's address differs from run to run, and would void the stored replies.
    return f"the archive failed: {re.sub(r' at 0x[0-9a-f]+', '', str(error))[:300]}"
