"""The server that the demo, the review page and the template editor share."""

import socket
import sys
import threading

import pytest
from serving import ask

from lenet import LenetError
from lenet.web.server import server_of


@pytest.mark.parametrize(("platform", "reuses"), [("win32", False), ("linux", True)])
def test_two_servers_never_share_a_port(platform, reuses, monkeypatch):
    """On Windows, a socket with SO_REUSEADDR takes a port that another is listening on."""
    monkeypatch.setattr(sys, "platform", platform)
    with server_of({}.get, 0) as first:
        assert bool(first.socket.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR)) == reuses
        with pytest.raises(LenetError, match="choose another with --port"):
            server_of({}.get, first.server_port)


def test_it_answers_through_a_tunnel_whose_near_end_has_another_port():
    with server_of({"index.html": lambda: b"page"}.get, 0, {"act": len}) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        address, tunnel = f"http://127.0.0.1:{server.server_port}", {"Host": "localhost:8000"}
        try:
            assert ask(address, "/", **tunnel) == (200, b"page")
            assert ask(address, "/act", [1], Origin="http://localhost:8000", **tunnel) == (200, b"3")
        finally:
            server.shutdown()
