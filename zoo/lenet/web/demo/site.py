"""`lenet demo`: the page's files, to serve on loopback or to write out."""

import json
import mimetypes
import os
from collections.abc import Callable, Sequence
from functools import cache, partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from lenet.classifying.sessions import open_sessions
from lenet.errors import LenetError, UsageError
from lenet.models.catalogue import shipped_of
from lenet.models.model import Model, ModelName
from lenet.models.names import ALIASES
from lenet.models.opening import open_model
from lenet.models.record import ModelRecord
from lenet.models.saving import require_free, write_folder
from lenet.web.demo.probes import probed
from lenet.web.demo.web_runtime import runtime_files

# Each file is made only when it is asked for, so that the server starts at once.
Site = dict[str, Callable[[], bytes]]
FIRST_MODELS = (ALIASES["digits"], ALIASES["lenet5"])
# The system's own table may lack these, and a browser runs neither without its type.
TYPES = {".mjs": "text/javascript", ".wasm": "application/wasm"}


def _model_files(model: Model[ModelRecord], number: int) -> Site:
    made = cache(partial(probed, model))
    return {
        f"model-{number}.onnx": lambda: made()[0],
        f"model-{number}.json": lambda: json.dumps(made()[1]).encode(),
    }


def site_of(names: Sequence[ModelName] = ()) -> Site:
    """With these models, or else with all that are shipped."""
    models = [open_model(name) for name in names or dict.fromkeys([*FIRST_MODELS, *shipped_of(ModelRecord)])]
    site: Site = {path.name: path.read_bytes for path in Path(__file__).with_name("page").iterdir()}
    for number, model in enumerate(models):
        if names:
            open_sessions(model)
        site |= _model_files(model, number)
    ready = runtime_files() | {"models.json": json.dumps([model.record.name for model in models]).encode()}
    return site | {name: partial(bytes, content) for name, content in ready.items()}


def write_site(folder: str | os.PathLike[str], names: Sequence[ModelName] = ()) -> None:
    require_free(Path(folder))
    write_folder(Path(folder), {name: make() for name, make in site_of(names).items()})


def server_of(site: Site, port: int) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            name = urlsplit(self.path).path.removeprefix("/") or "index.html"
            # Another site could point its own name at this port, and read a private model.
            if self.headers.get("Host", "").partition(":")[0] not in ("127.0.0.1", "localhost"):
                return self.send_error(HTTPStatus.FORBIDDEN)
            if name not in site:
                return self.send_error(HTTPStatus.NOT_FOUND)
            content = site[name]()
            kind = TYPES.get(Path(name).suffix) or mimetypes.guess_type(name)[0] or "application/octet-stream"
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(content)

        def handle(self) -> None:
            try:
                super().handle()
            except ConnectionError:  # The tab was closed.
                self.close_connection = True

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
