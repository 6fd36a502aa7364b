"""The server of the demo and the review page. It answers only on loopback."""

import mimetypes
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from lenet.errors import LenetError, UsageError

# Each file is made only when it is asked for, so that the server starts at once.
Maker = Callable[[], bytes]
Site = dict[str, Maker]
# The system's own table may lack these, and a browser runs neither without its type.
TYPES = {".mjs": "text/javascript", ".wasm": "application/wasm"}
HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
LONGEST_POST = 10_000
STYLE = Path(__file__).with_name("style.css")


def files_of(page: Path) -> Site:
    return {path.name: path.read_bytes for path in (*page.iterdir(), STYLE)}


def server_of(
    find: Callable[[str], Maker | None], port: int, post: Callable[[bytes], bytes] | None = None
) -> ThreadingHTTPServer:
    """`post` takes what the page itself sends. A LenetError from either goes to the page as text."""

    class Handler(BaseHTTPRequestHandler):
        def _answer(self, make: Maker, name: str) -> None:
            kind = TYPES.get(Path(name).suffix) or mimetypes.guess_type(name)[0] or "application/octet-stream"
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
            if not (
                post and self._is_for_us() and self.headers["Origin"] == f"http://{self.headers['Host']}"
            ):
                return self.send_error(HTTPStatus.FORBIDDEN)
            if (
                not (length := self.headers.get("Content-Length", "")).isdecimal()
                or int(length) > LONGEST_POST
            ):
                return self.send_error(HTTPStatus.BAD_REQUEST)
            self._answer(lambda: post(self.rfile.read(int(length))), "answer.json")

        def handle(self) -> None:
            with suppress(ConnectionError):  # The tab was closed.
                super().handle()

        def log_message(self, format: str, *arguments: object) -> None:
            pass

    if not 0 <= port < 2**16:
        raise UsageError("the port must be from 0 to 65535")
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), Handler)
    except OSError as error:
        raise LenetError(
            f"cannot serve on port {port}: {error.strerror}; choose another with --port"
        ) from error
