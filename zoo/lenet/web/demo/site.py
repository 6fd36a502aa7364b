"""`lenet demo`: the page's files, to serve on loopback or to write out."""

import os
from collections.abc import Sequence
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

from lenet.export.exported import require_joinable
from lenet.files import sha256
from lenet.models.catalogue import shipped_of
from lenet.models.model import Model, ModelName
from lenet.models.names import ALIASES
from lenet.models.opening import open_as
from lenet.models.record import ImageRecord, ModelRecord
from lenet.models.saving import require_free, write_folder
from lenet.web.demo.probes import probed
from lenet.web.demo.web_runtime import runtime_files
from lenet.web.server import Site, as_json, files_of

FIRST_MODELS = (ALIASES["digits"], ALIASES["numbers"], ALIASES["lenet5"])


def _stem_of(model: Model[ImageRecord]) -> str:
    """Names a model's files by their content, so that no browser mixes the cached files of two builds."""
    content = model.network + model.frontend + model.record.to_json().encode() + version("lenet-zoo").encode()
    return f"model-{sha256(content)[:12]}"


def _model_files(model: Model[ImageRecord], stem: str) -> Site:
    """A model's ONNX file and its description. Both are made when either is first asked for."""

    @cache
    def contents() -> dict[str, bytes]:
        file, about = probed(model)
        return {"onnx": file, "json": as_json(about)}

    return {f"{stem}.onnx": lambda: contents()["onnx"], f"{stem}.json": lambda: contents()["json"]}


def site_of(names: Sequence[ModelName] = ()) -> Site:
    """The demo's files for these models, or else for `numbers` and all that read a character."""
    chosen = names or dict.fromkeys([*FIRST_MODELS, *shipped_of(ModelRecord)])
    models = [open_as(name, ImageRecord) for name in chosen]
    site: Site = files_of(Path(__file__).with_name("page"))
    listed = []
    for model in models:
        if names:
            require_joinable(model)
        stem = _stem_of(model)
        site |= _model_files(model, stem)
        reads_numbers = not isinstance(model.record, ModelRecord)
        listed.append({"name": model.record.name, "stem": stem, "readsNumbers": reads_numbers})
    ready = runtime_files() | {"models.json": as_json(listed)}
    return site | {name: partial(bytes, content) for name, content in ready.items()}


def write_site(folder: str | os.PathLike[str], names: Sequence[ModelName] = ()) -> None:
    require_free(Path(folder))
    write_folder(Path(folder), {name: make() for name, make in site_of(names).items()})
