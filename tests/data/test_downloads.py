import gzip
import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import lenet
from lenet.data import sources

MD5 = hashlib.md5(b"digits").hexdigest()


@pytest.fixture
def upstream(tmp_path, monkeypatch):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"digits"))
    monkeypatch.delenv("LENET_DATA", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_file_is_downloaded_once(upstream, tmp_path):
    assert sources.read_gzipped("set/a.gz", f"{upstream}/a.gz", MD5) == b"digits"
    (tmp_path / "a.gz").unlink()
    assert sources.read_gzipped("set/a.gz", f"{upstream}/a.gz", MD5) == b"digits"


@pytest.mark.parametrize(
    ("get", "cause"),
    [
        (lambda url: sources.read_gzipped("a.gz", f"{url}/a.gz", MD5[::-1]), "hash is wrong"),
        (lambda url: sources.fetch("a.gz", f"{url}/a.gz", f"md5:{MD5}"), "hash is wrong"),
        (lambda url: sources.fetch("a.gz", f"{url}/lost.gz"), "could not be downloaded"),
    ],
)
def test_a_bad_download_is_not_kept(upstream, tmp_path, get, cause):
    with pytest.raises(lenet.DataError, match=cause):
        get(upstream)
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_malformed_proxy_is_no_wrong_hash(upstream, monkeypatch):
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:port")
    with pytest.raises(lenet.DataError, match=r"could not be downloaded.*127\.0\.0\.1:port"):
        sources.fetch("a.gz", f"{upstream}/a.gz", f"md5:{MD5}")
