"""HEASARC on a loopback port: TAP, datalink and a file tree that honours ranges."""

import io
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

from astropy.io.votable import from_table
from astropy.table import Table

from claimtie.store.hashes import hash_bytes

TABLES = b"""<?xml version="1.0"?>
<vosi:tableset xmlns:vosi="http://www.ivoa.net/xml/VOSITables/v1.0">
<schema><name>heasarc</name><table><name>ixmaster</name></table></schema></vosi:tableset>"""
CAPABILITIES = (
    b'<?xml version="1.0"?><c:capabilities xmlns:c="http://www.ivoa.net/xml/VOSICapabilities/v1.0"/>'
)


def events_path(obsid, name):
    return f"/FTP/ixpe/data/obs/{obsid[:2]}/{obsid}/event_l2/{name}"


class Archive(ThreadingHTTPServer):
    """`rows` are (obsid, target, public MJD). `cut` breaks the next download off after so many bytes."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.rows, self.files, self.seen = [], {}, []
        self.cut, self.link_error, self.page = None, "", None
        self.awake = threading.Event()
        self.awake.set()

    def handle_error(self, request, address):
        """A client that timed out has hung up."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        archive = self.server
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        archive.seen.append((self.path, None))
        archive.awake.wait()
        if archive.page:
            self.send(archive.page)
        elif self.path.endswith("/tap/sync"):
            column, wanted = re.search(r"FROM ixmaster WHERE (\w+) = '(.*)'", form["QUERY"][0]).groups()
            rows = [(row[0], *row) for row in archive.rows if row[column == "name"] == wanted]
            self.send_table(rows, {"__row": str, "obsid": str, "name": str, "public_date": int})
        else:
            links = [
                (
                    row,
                    f"{archive.url}/FTP/ixpe/data/obs/{row[:2]}//{row}/",
                    "directory",
                    0,
                    archive.link_error,
                )
                for row in form["ID"]
            ]
            names = {"ID": str, "access_url": str, "content_type": str, "content_length": int}
            self.send_table(links, names | {"error_message": str})

    def do_GET(self):
        archive, path = self.server, self.path.replace("//", "/")
        archive.seen.append((path, self.headers["Range"]))
        if "/tap/" in path:
            self.send(TABLES if "tables" in path else CAPABILITIES)
        elif names := [file.removeprefix(path) for file in archive.files if path[-1] == "/" and path in file]:
            self.send("".join(f'<a href="{name}">{name}</a>' for name in names).encode())
        elif path in archive.files:
            content, tag = archive.files[path], hash_bytes(archive.files[path])
            start = int(self.headers["Range"][6:-1]) if self.headers["If-Range"] == tag else 0
            cut, archive.cut = archive.cut, None
            self.send(content[start:], 206 if start else 200, tag, cut)
        else:
            self.send(b"", 404)

    def send_table(self, rows, columns):
        document = from_table(Table(rows=rows or None, names=list(columns), dtype=list(columns.values())))
        buffer = io.BytesIO()
        document.to_xml(buffer)
        self.send(buffer.getvalue())

    def send(self, content, status=200, tag="", cut=None):
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", tag)
        self.end_headers()
        self.wfile.write(content[:cut])

    def log_message(self, *arguments):
        """Quiet."""


@contextmanager
def serving(monkeypatch):
    with Archive() as archive:
        threading.Thread(target=archive.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("CLAIMTIE_HEASARC_URL", archive.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        try:
            yield archive
        finally:
            archive.awake.set()
            archive.shutdown()
