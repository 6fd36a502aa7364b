"""A stand-in for the Hugging Face Hub on loopback, with the routes that the real client uses."""

import base64
import hashlib
import json
import math
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

TOKEN = "hf_aSecretThatMustNeverShow0123456789"


class FakeHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = {}  # name: {commit: files}, the latest last
        self.private = set()
        self.blobs = {}
        self.requests = []
        self.use_lfs = False
        self.faults = {}  # a pattern of "METHOD /path": a status, or a word such as "drop" or "corrupt"
        self.faults_left = math.inf
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def commit(self, repository, files):
        commits = self.repositories.setdefault(repository, {})
        commit = hashlib.sha1(f"{repository}{len(commits)}".encode()).hexdigest()
        commits[commit] = files
        return commit

    def downloaded(self):
        return [
            request.rpartition("/")[2] for request in self.requests if re.match("GET .*/resolve/", request)
        ]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def reply(self, content, status=200, **headers):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        if self.command != "HEAD":
            cut = {"drop": body[: len(body) // 2], "corrupt": body[:-1] + b"?"}
            if self.fault == "slow":
                threading.Event().wait(2.5)
            self.wfile.write(cut.get(self.fault, body))

    def handle_request(self):
        hub, request = self.server, f"{self.command} {unquote(urlsplit(self.path).path)}"
        hub.requests.append(request)
        self.fault = next(
            (fault for pattern, fault in hub.faults.items() if re.match(pattern, request)), None
        )
        self.fault = self.fault if hub.faults_left > 0 else None
        hub.faults_left -= self.fault is not None
        if self.fault == "hang up":
            return None
        if self.fault == "stall":
            threading.Event().wait(5)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        return self.answer(hub, request, body)

    def answer(self, hub, request, body):
        if self.fault == "gated":
            return self.reply({}, 403, X_Error_Code="GatedRepo")
        if self.fault == "limited":
            return self.reply({}, 429, RateLimit='"api";r=0;t=240')
        if self.fault == "gateway":
            return self.reply(b"<html>\n<h1>Bad Gateway</h1>\n</html>", 502, Content_Type="text/html")
        credentials = self.headers.get("Authorization")
        if isinstance(self.fault, int):  # A careless server repeats the token.
            return self.reply({"error": f"refused {credentials}"}, self.fault, Retry_After=0)
        if self.fault == "drop" and self.command != "GET":
            return None
        if self.command == "POST" and "validate-yaml" not in request and credentials != f"Bearer {TOKEN}":
            return self.reply({"error": "Invalid credentials in Authorization header"}, 401)
        for pattern, route in ROUTES.items():
            if match := re.fullmatch(pattern, request):
                return route(self, hub, body, *match.groups())
        return self.reply({}, 404)

    do_GET = do_HEAD = do_POST = do_PUT = handle_request

    def create(self, hub, body):
        given = json.loads(body)
        name = f"{given['organization']}/{given['name']}"
        existed = name in hub.repositories
        if not existed and (given.get("private") or given.get("visibility") == "private"):
            hub.private.add(name)
        hub.repositories.setdefault(name, {})
        self.reply({"url": f"{hub.url}/{name}"}, 409 if existed else 200)

    def describe(self, hub, body, repository):
        self.reply({"id": repository, "private": repository in hub.private})

    def choose_modes(self, hub, body, repository):
        paths = [file["path"] for file in json.loads(body)["files"]]
        modes = [
            "lfs" if hub.use_lfs and path.endswith(("onnx", "safetensors")) else "regular" for path in paths
        ]
        files = [
            {"path": p, "uploadMode": mode, "shouldIgnore": False}
            for p, mode in zip(paths, modes, strict=True)
        ]
        self.reply({"files": files})

    def offer_uploads(self, hub, body):
        objects = json.loads(body)["objects"]
        self.reply(
            {
                "objects": [
                    o | {"actions": {"upload": {"href": f"{hub.url}/blobs/{o['oid']}"}}} for o in objects
                ]
            }
        )

    def take_blob(self, hub, body, oid):
        hub.blobs[oid] = body
        self.reply({})

    def take_commit(self, hub, body, repository):
        files = {}
        for line in map(json.loads, body.splitlines()):
            if line["key"] == "file":
                files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            elif line["key"] == "lfsFile":
                files[line["value"]["path"]] = hub.blobs[line["value"]["oid"]]
        commit = hub.commit(repository, files)
        self.reply({"commitUrl": f"{hub.url}/{repository}/commit/{commit}", "commitOid": commit})

    def send_file(self, hub, body, repository, revision, name):
        commits = hub.repositories.get(repository)
        if not commits:
            return self.reply({}, 404, X_Error_Code="RepoNotFound")
        commit = list(commits)[-1] if revision == "main" else revision
        if commit not in commits:
            return self.reply({}, 404, X_Error_Code="RevisionNotFound")
        if name not in commits[commit]:
            return self.reply({}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=commit)
        content = commits[commit][name]
        return self.reply(content, X_Repo_Commit=commit, ETag=hashlib.sha256(content).hexdigest())


ROUTES = {
    "POST /api/repos/create": Handler.create,
    "POST /api/validate-yaml": lambda handler, hub, body: handler.reply({}),
    "GET /api/models/([^/]+/[^/]+)": Handler.describe,
    "POST /api/models/(.+)/preupload/main": Handler.choose_modes,
    r"POST /.+\.git/info/lfs/objects/batch": Handler.offer_uploads,
    "PUT /blobs/(.+)": Handler.take_blob,
    "POST /api/models/(.+)/commit/main": Handler.take_commit,
    "(?:GET|HEAD) /(.+)/resolve/([^/]+)/(.+)": Handler.send_file,
}
