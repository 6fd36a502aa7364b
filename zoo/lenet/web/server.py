"""The server of the demo, the review page and the template editor. It answers only on loopback."""

import json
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
LONGEST_POST = 10_000
SHARED = [Path(__file__).with_name(name) for name in ("style.css", "page.mjs")]
OWN_PORTS = range(20_000, 32_000)


def files_of(page: Path) -> Site:
    return {path.name: path.read_bytes for path in (*page.iterdir(), *SHARED)}


def as_json(content: object) -> bytes:
    return json.dumps(content).encode()


def encoded(image: Image.Image, kind: str) -> bytes:
    image.save(content := BytesIO(), kind, quality=88)
    return content.getvalue()


def parsed(body: bytes, kind: type[Sent]) -> Sent:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"the page sent something else: {error}") from error


def server_of(
    find: Callable[[str], Maker | None],
    port: int,
    actions: Mapping[str, Action] = {},
    home: Path | None = None,
    longest_post: int = LONGEST_POST,
) -> ThreadingHTTPServer:
    """`actions` take what the page itself sends. A LenetError goes to the page as text.

    Without a `port`, the same `home` gets the same one again, so that an open tab outlives a restart.
    """

    class Handler(BaseHTTPRequestHandler):
        def _answer(self, make: Maker, name: str) -> None:
            kind = TYPES.get(Path(name).suffix, "application/octet-stream")
            try:
                status, content = HTTPStatus.OK, make()
            except LenetError as error:
                status, kind = HTTPStatus.UNPROCESSABLE_ENTITY, "text/plain; charset=utf-8"
                content = str(error).encode(errors="replace")
            self.send_response(status)
            for header in {"Content-Type": kind, "Content-Length": str(len(content)), **HEADERS}.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(content)

        def _is_for_us(self) -> bool:
            """Another site could point its own name at this port."""
            return self.headers.get("Host", "").partition(":")[0] in ("127.0.0.1", "localhost")

        def do_GET(self) -> None:
            name = urlsplit(self.path).path.removeprefix("/") or "index.html"
            if not self._is_for_us():
                return self.send_error(HTTPStatus.FORBIDDEN)
            if (make := find(name)) is None:
                return self.send_error(HTTPStatus.NOT_FOUND)
            self._answer(make, name)

        def do_POST(self) -> None:
            action = actions.get(self.path.removeprefix("/"))
            if not (
                action and self._is_for_us() and self.headers["Origin"] == f"http://{self.headers['Host']}"
            ):
                return self.send_error(HTTPStatus.FORBIDDEN)
            if (
                not (length := self.headers.get("Content-Length", "")).isdecimal()
                or int(length) > longest_post
            ):
                return self.send_error(HTTPStatus.BAD_REQUEST)
            self._answer(lambda: as_json(action(self.rfile.read(int(length)))), "answer.json")

        def handle(self) -> None:
            with suppress(ConnectionError):  # The tab was closed.
                super().handle()

        def log_message(self, format: str, *arguments: object) -> None:
            pass

    if not 0 <= port < 2**16:
        raise UsageError("the port must be from 0 to 65535")
    if home and not port:
        with suppress(OSError):  # It is taken.
            own = OWN_PORTS[zlib.crc32(bytes(home.resolve())) % len(OWN_PORTS)]
            return ThreadingHTTPServer(("127.0.0.1", own), Handler)
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), Handler)
    except OSError as error:
        raise LenetError(
            f"cannot serve on port {port}: {error.strerror}; choose another with --port"
        ) from error
