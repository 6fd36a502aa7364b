"""The server of the demo, the review page and the template editor. It answers only on loopback."""

import json
import sys
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

import msgspec
from PIL import Image

from lenet.errors import LenetError, UsageError

# Each file is made only when it is asked for, so that the server starts at once.
Maker = Callable[[], bytes]
Site = dict[str, Maker]
Action = Callable[[bytes], object]  # from what the page sends to the JSON that it gets
Sent = TypeVar("Sent")
# Not the system's own table, which may lack a type or, on Windows, call a script plain text.
TYPES = {
    ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".mjs": "text/javascript",
    ".json": "application/json", ".wasm": "application/wasm", ".png": "image/png", ".jpg": "image/jpeg",
}  # fmt: skip
HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
LONGEST_POST = 10_000  # bytes
SHARED = [Path(__file__).with_name(name) for name in ("style.css", "page.mjs")]
OWN_PORTS = range(20_000, 32_000)  # below those that systems hand out by themselves
LAST_PORT = 65_535


def files_of(page: Path) -> Site:
    """The files in a page's folder, and those that all pages share."""
    return {path.name: path.read_bytes for path in (*page.iterdir(), *SHARED)}


def as_json(content: object) -> bytes:
    return json.dumps(content).encode()


def encoded(image: Image.Image, kind: str) -> bytes:
    content = BytesIO()
    image.save(content, kind, quality=88)
    return content.getvalue()


def parsed(body: bytes, kind: type[Sent]) -> Sent:
    """The JSON that the page sent, checked against its type."""
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"the page sent something else: {error}") from error


class _Server(ThreadingHTTPServer):
    """Serves one site on loopback, and has its port to itself."""

    allow_reuse_port = False

    def __init__(
        self, port: int, find: Callable[[str], Maker | None], actions: Mapping[str, Action], longest_post: int
    ) -> None:
        self.find, self.actions, self.longest_post = find, actions, longest_post
        # Elsewhere this frees the port at once after a restart. On Windows it lets a second server take it.
        self.allow_reuse_address = sys.platform != "win32"
        super().__init__(("127.0.0.1", port), _Handler)


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        if not self._is_for_us():
            return self.send_error(HTTPStatus.FORBIDDEN)
        name = urlsplit(self.path).path.removeprefix("/") or "index.html"
        make = self.server.find(name)
        if make is None:
            return self.send_error(HTTPStatus.NOT_FOUND)
        self._answer(make, TYPES.get(Path(name).suffix, "application/octet-stream"))

    def do_POST(self) -> None:
        action = self.server.actions.get(self.path.removeprefix("/"))
        is_from_our_page = self.headers["Origin"] == f"http://{self.headers['Host']}"
        if not (action and self._is_for_us() and is_from_our_page):
            return self.send_error(HTTPStatus.FORBIDDEN)
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) > self.server.longest_post:
            return self.send_error(HTTPStatus.BAD_REQUEST)
        body = self.rfile.read(int(length))
        self._answer(lambda: as_json(action(body)), TYPES[".json"])

    def _is_for_us(self) -> bool:
        """Whether it asks for loopback by name, on any port. Another site could point its own name here."""
        return self.headers.get("Host", "").partition(":")[0] in ("127.0.0.1", "localhost")

    def _answer(self, make: Maker, kind: str) -> None:
        try:
            status, content = HTTPStatus.OK, make()
        except LenetError as error:
            status, kind = HTTPStatus.UNPROCESSABLE_ENTITY, "text/plain; charset=utf-8"
            content = str(error).encode(errors="replace")
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": str(len(content)), **HEADERS}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def handle(self) -> None:
        with suppress(ConnectionError):  # The tab was closed.
            super().handle()

    def log_message(self, format: str, *arguments: object) -> None:
        pass


def server_of(
    find: Callable[[str], Maker | None],
    port: int,
    actions: Mapping[str, Action] = {},
    home: Path | None = None,
    longest_post: int = LONGEST_POST,
) -> ThreadingHTTPServer:
    """A server of the files that `find` names, whose `actions` take what the page itself sends.

    A LenetError goes to the page as text. Without a `port`, the same `home` gets the same one again, so that
    an open tab outlives a restart.
    """
    if not 0 <= port <= LAST_PORT:
        raise UsageError(f"the port must be from 0 to {LAST_PORT}")
    if home and not port:
        own_port = OWN_PORTS[zlib.crc32(bytes(home.resolve())) % len(OWN_PORTS)]
        with suppress(OSError):  # It is taken.
            return _Server(own_port, find, actions, longest_post)
    try:
        return _Server(port, find, actions, longest_post)
    except OSError as error:
        raise LenetError(
            f"cannot serve on port {port}: {error.strerror}; choose another with --port"
        ) from error
