"""Writes a model as one ONNX file."""

import json
import logging
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import onnx

from lenet.classifying.sessions import open_sessions
from lenet.errors import ModelError, UsageError
from lenet.export import one_file
from lenet.export.fixed_size import with_grid_sampling
from lenet.export.functions import with_functions
from lenet.export.portable import OPSET
from lenet.export.quantising import quantise
from lenet.export.reader import joining
from lenet.inference.rejection import least_margin
from lenet.models.exported_file import set_shape
from lenet.models.folder import NETWORK, read_checked, read_record
from lenet.models.metadata import stamp
from lenet.models.model import Model
from lenet.models.opening import open_as
from lenet.models.record import ImageRecord, ModelRecord, ReaderRecord, Record
from lenet.reading.expected import Expected, given_keys, grammar_for
from lenet.reading.pipeline import Pipeline

MAX_BATCH, MAX_SIDE = 65_536, 8192
Size = tuple[int, int] | None


class Options(NamedTuple):
    """Those of `export_onnx`."""

    image_input: bool = False
    max_error: float | None = None
    margin: float | None = None
    reject: bool = True
    int8: bool = False
    functions: bool = False
    batch: int | None = None
    size: Size = None
    grammar: str | None = None
    pattern: str | None = None
    ignore_marks: bool = False

    @property
    def expected(self) -> Expected | None:
        """What a reader's text must look like, or None if nothing was said of it."""
        expected = Expected(grammar=self.grammar, pattern=self.pattern, ignore_marks=self.ignore_marks)
        return expected if given_keys(expected) else None


def _check_without_image_input(options: Options) -> None:
    if options.max_error is not None or options.margin is not None or not options.reject:
        raise UsageError("only an image-input export holds a reject rule")
    if options.size:
        raise UsageError("--size needs --image-input, as the network alone has its data set's size")
    if options.expected:
        raise UsageError("--grammar, --pattern and --ignore-marks need --image-input")


def _check(options: Options) -> None:
    if not options.image_input:
        _check_without_image_input(options)
    elif options.batch not in (None, 1):
        raise UsageError("--image-input takes one image a call, so it cannot have a larger --batch")
    if options.int8 and options.functions:
        raise UsageError(
            "--int8 cannot go with --functions: a runtime finds no integer layer inside a function"
        )
    if options.batch is not None and not 1 <= options.batch <= MAX_BATCH:
        raise UsageError(f"the batch must be from 1 to {MAX_BATCH:,}")
    if options.size and not all(1 <= side <= MAX_SIDE for side in options.size):
        raise UsageError(f"the height and the width must be from 1 to {MAX_SIDE:,}")


def _network_of(source: Path) -> tuple[Record, bytes]:
    if source.is_dir():
        record = read_record(source)
        return record, read_checked(source, NETWORK, record)
    model = open_as(source, ImageRecord)
    return model.record, model.network


def _quantised(network: onnx.ModelProto, record: Record, source: Path) -> onnx.ModelProto:
    if not record.activation_ranges:
        raise UsageError(
            f"--int8 needs the activation ranges that {source} lacks; give the model's own folder"
        )
    try:
        return quantise(network, record.activation_ranges, keep_sums=record.takes_pictures)
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(
            f"the model {source} is damaged: its activation ranges do not fit its network"
        ) from error


def require_joinable(model: Model[ImageRecord]) -> None:
    """Refuses a model that has no image-input file, and one whose graphs would not run."""
    if not isinstance(model.record, ReaderRecord):
        open_sessions(model.as_a(ModelRecord))
    elif model.record.method == "sweep":
        Pipeline.of(model.as_a(ReaderRecord))
    else:
        raise UsageError(
            f"{model.record.name} cuts its lines in Python, so it has no image-input file; take `numbers`"
        )


def joined(
    record: ImageRecord,
    frontend: onnx.ModelProto,
    network: onnx.ModelProto,
    size: Size = None,
    expected: Expected | None = None,
) -> onnx.ModelProto:
    """One graph from pixels to the verdict of the record's default rule. `expected` is a reader's grammar."""
    if isinstance(record, ReaderRecord):
        grammar = grammar_for(expected, record.labels) if expected else None
        graph = joining.join(frontend, network, record, grammar)
    elif expected:
        raise UsageError(f"{record.name} reads one character, so it takes no grammar; take `numbers`")
    else:
        frontend = with_grid_sampling(frontend) if size else frontend
        graph = one_file.join(frontend, network, record.as_a(ModelRecord))
    set_shape(graph.graph.input[0], *size or ())
    return graph


def _with_chosen_rule(record: ImageRecord, options: Options) -> ImageRecord:
    """The record, with the reject rule that was asked for as its default one."""
    if options.max_error is not None and isinstance(record, ReaderRecord):
        logging.getLogger("lenet").warning(
            "the maximum error was calibrated for `lenet read`, so this file does not promise it"
        )
    least = least_margin(record.calibration, options.max_error, options.margin, options.reject)
    return replace(record, calibration=replace(record.calibration, default_margin=least))


def exported(source: Path, options: Options) -> bytes:
    """The file for a model's folder, or for a file that was exported before."""
    _check(options)
    record, network = _network_of(source)
    if options.image_input or isinstance(record, ModelRecord):
        model = open_as(source, ImageRecord)
        require_joinable(model)
    graph = onnx.load_from_string(network)
    if graph.functions:
        raise UsageError(f"{source} was exported with --functions; export from its model folder")
    if not options.image_input and graph.opset_import[0].version != OPSET:
        raise UsageError(f"{source} is an image-input file; export the plain network from its model folder")

    if options.int8:
        graph = _quantised(graph, record, source)
    if options.image_input:
        record = _with_chosen_rule(model.record, options)
        graph = joined(record, onnx.load_from_string(model.frontend), graph, options.size, options.expected)
    elif options.batch:
        for end in (*graph.graph.input, *graph.graph.output):
            set_shape(end, options.batch)
    if options.functions:
        graph = with_functions(graph, record)
    stamp(graph, record)
    if options.expected:
        graph.metadata_props.add(key="expects", value=json.dumps(given_keys(options.expected)))
    return bytes(graph.SerializeToString())
