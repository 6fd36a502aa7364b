"""Joins a reader's finder, its network and a grammar into one graph, from a crop to its number's text."""

import onnx
import onnx.version_converter
from onnx.helper import make_tensor_value_info

from lenet.export.one_file import OUTPUTS, give
from lenet.export.reader.arithmetic import Network
from lenet.export.reader.crop import Crop
from lenet.export.reader.lines import line_from
from lenet.export.reader.reading import read_line
from lenet.export.reader.verdicts import any_number, as_labelled, as_written
from lenet.export.reader.votes import votes_on
from lenet.models.graph_builder import FLOAT, INT64, OPSET, Builder, Value
from lenet.models.record import ReaderRecord
from lenet.reading.decoding.transducer import Transducer

SATURATED = 30  # as log-odds; no Sigmoid needs more, and an exponential of far more overflows


def _give_text(codes: Value) -> None:
    """Makes the output `text` of the code points that are not 0."""
    codes = codes.reshape(-1)
    places = (codes.as_float() > 0).op("NonZero").op("Squeeze", [0])  # tract has no Compress.
    codes.op("Gather", places).named("text")


def join(
    finder: onnx.ModelProto, network: onnx.ModelProto, record: ReaderRecord, grammar: Transducer | None = None
) -> onnx.ModelProto:
    """With a grammar the text is the label, and without one the characters as they are written."""
    builder, least_margin = Builder("r"), record.calibration.default_margin
    crop = Crop.of(builder["image"])
    line = line_from(votes_on(crop, Network(builder, finder, "frontend")))
    recogniser = Network(builder, onnx.version_converter.convert_version(network, OPSET), "network")
    if grammar:
        reading = read_line(crop, line, recogniser, record, grammar, minds_points=True)
        verdict = as_labelled(reading, least_margin)
    else:
        reading = read_line(crop, line, recogniser, record, any_number(record.labels), minds_points=False)
        verdict = as_written(reading, least_margin)

    _give_text(verdict.text)
    confidence = (reading.log_odds / record.calibration.temperature).clip(-SATURATED, SATURATED).op("Sigmoid")
    has_no_answer = reading.is_blank | reading.may_hold_more | ~reading.answer.fits
    outputs = give(OUTPUTS, confidence=has_no_answer.where(0.0, confidence), reject=verdict.reject)
    return builder.model(
        record.name,
        [make_tensor_value_info("image", onnx.TensorProto.UINT8, ["H", "W", 4])],
        [make_tensor_value_info("text", INT64, ["L"]), *outputs],
        [make_tensor_value_info(name, FLOAT, None) for name in ("grey", "maps", "ink", "scores")],
    )
