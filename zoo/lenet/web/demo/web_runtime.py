"""onnxruntime-web, pinned. It is too large for the wheel, so the first demo downloads it."""

import base64
import hashlib
import tarfile

from lenet.data import sources
from lenet.errors import DataError

VERSION = "1.31.1"
ARCHIVE = f"onnxruntime-web-{VERSION}.tgz"
UPSTREAM = f"https://registry.npmjs.org/onnxruntime-web/-/{ARCHIVE}"
SHA512 = "5GeH+bWQ+HxM10z7erGlsWqryrwMbSvm/1tkIsKTT48g0fI19VXVVC435t4t7VsPdSQeS7NmuZPXrQ73k82URw=="
FILES = ("ort.wasm.min.mjs", "ort-wasm-simd-threaded.mjs", "ort-wasm-simd-threaded.wasm")


def runtime_files() -> dict[str, bytes]:
    digest = base64.b64decode(SHA512).hex()
    packed = (path := sources.fetch(ARCHIVE, UPSTREAM, f"sha512:{digest}")).read_bytes()
    if hashlib.sha512(packed).hexdigest() != digest:
        raise DataError(f"{path} is damaged (its hash is wrong); {sources.ADVICE}")
    with tarfile.open(path) as archive:
        files = {name: archive.extractfile(f"package/dist/{name}") for name in FILES}
        return {name: file.read() for name, file in files.items() if file}
