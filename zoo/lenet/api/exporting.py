"""The public calls that write a model as one file."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, cast

from lenet.errors import UsageError, extra_needed_for
from lenet.export.exported import Options, exported
from lenet.export.outputs import LITERT, checked_output
from lenet.files import write_atomically
from lenet.models.folder import LITERT_FILE, read_checked
from lenet.models.model import ModelName
from lenet.models.names import WEIGHTS, is_shipped
from lenet.models.opening import locate, open_model
from lenet.models.record import Record

if TYPE_CHECKING:
    from torch import Tensor, nn


def export_onnx(
    model: "ModelName | nn.Module",
    output: str | os.PathLike[str],
    *,
    image_input: bool = False,
    max_error: float | None = None,
    margin: float | None = None,
    reject: bool = True,
    int8: bool = False,
    functions: bool = False,
    batch: int | None = None,
    size: tuple[int, int] | None = None,
    grammar: str | None = None,
    pattern: str | None = None,
    ignore_marks: bool = False,
    example: "Tensor | None" = None,
) -> Path:
    """Write the network alone or, with `image_input`, joined to its front end and its reject rule.

    `batch`, and `size` as (height, width), fix the input's shape. With `grammar`, `pattern` or
    `ignore_marks`, a reader's image-input file gives the label and the verdict that `read` gives with them.
    A PyTorch module takes only `example`, a batch of its input, on which the file's outputs are checked
    against the module's.
    """
    options = Options(
        image_input, max_error, margin, reject, int8, functions, batch, size, grammar, pattern, ignore_marks
    )
    if isinstance(model, str | os.PathLike):
        if example is not None:
            raise UsageError("only a PyTorch module takes an example")
        source = locate(model)
        path = checked_output(source, output)
        write_atomically(path, exported(source, options))
        return path
    if options != Options():
        raise UsageError(
            "a module takes no option but its example; lenet.save_model makes a folder that does"
        )
    with extra_needed_for("exporting a PyTorch module", "train"):
        from lenet.nets.own_modules import module_to_onnx
    path = checked_output(None, output)
    write_atomically(path, module_to_onnx(model, cast("Tensor", example)).SerializeToString())
    return path


def ready_litert(model: ModelName, source: Path, record: Record) -> bytes | None:
    """The LiteRT file that comes with a model, and so needs no converter."""
    if LITERT_FILE in record.sha256:
        return read_checked(source, LITERT_FILE, record)
    shipped = WEIGHTS / f"{record.name}{LITERT}"
    return shipped.read_bytes() if is_shipped(model) and shipped.exists() else None


def export_litert(model: ModelName, output: str | os.PathLike[str]) -> Path:
    """Write a character model's network in LiteRT's format. `digits-tiny` and its copies become int8."""
    source = locate(model)
    path, record = checked_output(source, output, LITERT), open_model(source).record
    if ready := ready_litert(model, source, record):
        write_atomically(path, ready)
        return path
    with extra_needed_for("converting to LiteRT", "litert"):
        from lenet.nets.weights import load_network

        network = load_network(source)  # Before the converter, which takes many seconds to load.
        from lenet.nets.to_litert import network_to_litert
    write_atomically(path, network_to_litert(network, record))
    return path
