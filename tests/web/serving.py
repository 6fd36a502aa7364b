"""Runs one of the command's servers, and talks to it as its page would."""

import http.client
import json
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

from helpers import LENET


@contextmanager
def serving(folder, *words):
    with subprocess.Popen([LENET, *map(str, words)], cwd=folder, stdout=subprocess.PIPE) as process:
        try:
            yield process.stdout.readline().decode().strip()
        finally:
            process.kill()


def ask(address, path, body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(address).netloc)
    connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
    answer = connection.getresponse()
    return answer.status, answer.read()


def send(address, path, **body):
    status, content = ask(address, path, body, Origin=address.rstrip("/"))
    return status, json.loads(content) if status == 200 else content.decode()


def fits(page, width):
    return page.evaluate("document.documentElement.scrollWidth") <= width
