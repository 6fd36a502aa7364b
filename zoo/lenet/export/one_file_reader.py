"""Joins a reader's finder and network into one graph, from a crop of one number to its text."""

import numpy as np
import onnx
import onnx.version_converter
from onnx.helper import make_tensor_value_info

from lenet.export import crop_to_strip
from lenet.export.one_file import OUTPUTS, give, reject_code
from lenet.models.graph_builder import FLOAT, INT64, OPSET, Builder, Value
from lenet.models.record import GAP, RUBBISH, ReaderRecord
from lenet.reading.decoding.grammars import SIGNS, UNITS
from lenet.reading.decoding.interpreting import SUREST
from lenet.reading.finding.votes import LEAST_WEIGHT
from lenet.reading.symbols import BREAK, RAISED, SPACE, SPOILT

UNREADABLE = "\N{REPLACEMENT CHARACTER}"
RUBBISH_HANDICAP = 8
MOST_STRAY_SHARE = 0.3  # With more votes for writing off the line, the crop may hold two numbers.


def _shifted(columns: Value, step: int) -> Value:
    """Each column takes that of its neighbour on the left (1) or the right (-1)."""
    padded = columns.op("Pad", [0, 1, 0, 1])
    return padded.part(1, 0, -2) if step == 1 else padded.part(1, 2, 2**31)


def _chance_of_text(chances: Value, best: Value, is_gap: np.ndarray) -> Value:
    """That no column's other classes change the text. It leaves out two changes that undo each other."""
    written = best * (1 - is_gap)
    before, after = (_shifted(written, step) for step in (1, -1))
    # A neighbour's character may spread, and this column's may give way if a neighbour still says it.
    harmless = ((before - after).abs() + is_gap) * (1 - best)
    lost = (written * (1 - _shifted(chances, 1)) * (1 - _shifted(chances, -1))).reduce("Sum", 0)
    split = (written * before * after).reduce("Sum", 0)
    safe = (chances * (best + harmless * (1 - lost) * (1 - split))).reduce("Sum", 0)
    return safe.clip(SUREST).op("Log").op("ReduceSum").op("Exp").clip(SUREST, 1 - SUREST)


def _between(flags: Value) -> Value:
    """For each column of [1, T], whether a flag stands both before it and after it, or on it."""
    before, after = (flags.op("CumSum", flags.builder.axis(1), reverse=way) for way in (0, 1))
    return before.op("Min", after).is_positive()


def _is_digit(classes: np.ndarray) -> np.ndarray:
    return np.asarray(np.char.isalnum(classes) & ~np.isin(classes, (GAP, RUBBISH)))


def _one_hot(scores: Value, classes: np.ndarray) -> Value:
    return (
        1 - (scores.op("ArgMax", axis=0).op("Cast", to=FLOAT) - np.arange(len(classes))[:, None]).abs().clip()
    )


def _chance_of_number(scores: Value, best: Value, classes: np.ndarray) -> Value:
    """As under the command's grammars, doubt about a sign or a guard at either end counts for nothing."""
    digits, is_gap = (best * _is_digit(classes)).reduce("Sum", 0), classes == GAP
    begun, unfinished = (
        digits.op("CumSum", scores.builder.axis(1), reverse=way).is_positive() for way in (0, 1)
    )
    is_ignored = (1 - begun) * np.isin(classes, [*SIGNS, SPACE, BREAK])
    is_ignored = is_ignored + (1 - unfinished) * np.isin(classes, [*SIGNS + UNITS + ".,", SPACE, BREAK])
    is_comma, is_point = classes == ",", classes == "."

    def merged(each: Value) -> Value:
        each = each * (1 - is_ignored) + (each * is_ignored).reduce("Sum", 0) * is_gap
        return each * (1 - is_comma) + (each * is_comma).reduce("Sum", 0) * is_point

    return _chance_of_text(merged(scores.op("Softmax", axis=0)), merged(best), is_gap)


def _read(scores: Value, line: crop_to_strip.Line, too_long: Value, record: ReaderRecord) -> dict[str, Value]:
    classes = np.array(record.classes)[:, None]
    scores = scores.op("Squeeze", [0])
    # As in the command, a poor digit is a better guess than rubbish, though it is never accepted.
    best = _one_hot(scores - np.isin(classes, (RUBBISH, SPOILT)) * RUBBISH_HANDICAP, classes)
    chance = _chance_of_number(scores, best, classes)
    starts = (best - _shifted(best, 1)).relu() * (line.weight - LEAST_WEIGHT).is_positive()

    def said(which: np.ndarray) -> Value:
        return (starts * which).reduce("Sum", 0)

    is_layout = np.isin(classes, (SPACE, BREAK))
    marks, digits = said(~is_layout & (classes != GAP)), said(_is_digit(classes))
    kept = (marks + said(is_layout) * _between(marks)).reshape(-1).op("Cast", to=onnx.TensorProto.BOOL)
    places = kept.op("NonZero").op("Squeeze", [0])  # tract has no Compress.
    codes = [ord(name if len(name) == 1 else UNREADABLE) for name in record.classes]
    spoken = starts.op("ArgMax", axis=0, keepdims=0).op("Gather", places)
    scores.builder.node("Gather", codes, spoken).named("text")

    log_odds = (chance / (1 - chance)).op("Log")
    is_written = marks.op("ReduceSum").is_positive()
    unfit = (_one_hot(scores, classes) * np.isin(classes, (RUBBISH, SPOILT, RAISED))).op("ReduceSum")
    unfit = unfit + 1 - digits.op("ReduceSum").clip()
    several = (said(classes == BREAK) * _between(digits)).op("ReduceSum") + too_long
    several = (several + (line.stray_weight - line.weight * MOST_STRAY_SHARE).relu()).is_positive()
    least_margin = record.calibration.default_margin
    doubtful = several.op("Max", ((least_margin or 0) - log_odds).is_positive())
    reject = reject_code(1 - is_written, unfit.is_positive(), doubtful)
    confidence = (log_odds / record.calibration.temperature).op("Sigmoid") * is_written * (1 - several)
    return {"confidence": confidence, "reject": reject * (least_margin is not None)}


def join(finder: onnx.ModelProto, network: onnx.ModelProto, record: ReaderRecord) -> onnx.ModelProto:
    builder = Builder("reader")
    grey = crop_to_strip.grey_of(builder["image"])
    pitches = crop_to_strip.show_levels(grey)
    builder.include(finder, "frontend")
    line = crop_to_strip.line_from(builder["maps"], pitches, grey)
    strip, too_long = crop_to_strip.cut_strip(grey, line, record.strip)
    strip.op("Identity").named("ink")
    builder.include(onnx.version_converter.convert_version(network, OPSET), "network")
    verdict = give(OUTPUTS, **_read(builder["scores"], line, too_long, record))
    return builder.model(
        record.name,
        [make_tensor_value_info("image", onnx.TensorProto.UINT8, ["H", "W", 4])],
        [make_tensor_value_info("text", INT64, ["L"]), *verdict],
        [make_tensor_value_info(name, FLOAT, None) for name in ("grey", "maps", "ink", "scores")],
    )
