"""Joins a reader's finder and network into one graph, from a crop of one number to its text."""

from typing import NamedTuple

import numpy as np
import onnx
import onnx.version_converter
from onnx.helper import make_tensor_value_info

from lenet.export import crop_to_strip
from lenet.export.one_file import OUTPUTS, give, reject_code
from lenet.models.graph_builder import FLOAT, INT64, OPSET, Builder, Value
from lenet.models.record import GAP, RUBBISH, ReaderRecord
from lenet.reading.decoding.interpreting import SUREST
from lenet.reading.finding.votes import LEAST_WEIGHT
from lenet.reading.symbols import BREAK, RAISED, SPACE, SPOILT

UNREADABLE = "\N{REPLACEMENT CHARACTER}"
SIZES = (1, 0.86)  # of the two looks. The larger suits crowded digits, and the smaller wide ones.
SAME_DIGITS = 1e-3  # Two summaries of the same digits differ by rounding alone.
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


class _Look(NamedTuple):
    """What the network makes of one strip. The first two are [classes, T], of 0 and 1."""

    likeliest: Value
    starts: Value  # of the best reading's characters
    chance: Value
    digits: Value  # one number that stands for the digits and their order


def _is_digit(classes: np.ndarray) -> np.ndarray:
    return np.asarray(np.char.isalnum(classes) & ~np.isin(classes, (GAP, RUBBISH)))


def _look(scores: Value, classes: np.ndarray) -> _Look:
    places = np.arange(len(classes))[:, None]
    likeliest, best = (
        1 - (each.op("ArgMax", axis=0).op("Cast", to=FLOAT) - places).abs().clip()
        # As in the command, a poor digit is a better guess than rubbish, though it is never accepted.
        for each in (scores, scores - np.isin(classes, (RUBBISH, SPOILT)) * RUBBISH_HANDICAP)
    )
    starts = (best - _shifted(best, 1)).relu()
    digits = starts * _is_digit(classes)
    ranks = digits.reduce("Sum", 0).op("CumSum", scores.builder.axis(1))
    summary = (digits * (places + 1) * (ranks + 1).op("Sqrt")).op("ReduceSum")
    return _Look(
        likeliest, starts, _chance_of_text(scores.op("Softmax", axis=0), best, classes == GAP), summary
    )


def _surer(first: _Look, second: _Look) -> _Look:
    """With the mean of the two chances of its digits, as in `reading.looks`."""
    is_second = (second.chance - first.chance).is_positive()
    differ = ((first.digits - second.digits).abs() - SAME_DIGITS).is_positive()
    surer = _Look(*(is_second.choose(other, one) for one, other in zip(first, second, strict=True)))
    return surer._replace(chance=differ.choose(surer.chance, first.chance + second.chance) / 2)


def _read(scores: Value, line: crop_to_strip.Line, too_long: Value, record: ReaderRecord) -> dict[str, Value]:
    classes = np.array(record.classes)[:, None]
    look = _surer(*(_look(scores.part(0, at, at + 1).op("Squeeze", [0]), classes) for at in (0, 1)))
    starts = look.starts * (line.weight - LEAST_WEIGHT).is_positive()

    def said(which: np.ndarray) -> Value:
        return (starts * which).reduce("Sum", 0)

    is_layout = np.isin(classes, (SPACE, BREAK))
    marks, digits = said(~is_layout & (classes != GAP)), said(_is_digit(classes))
    kept = (marks + said(is_layout) * _between(marks)).reshape(-1).op("Cast", to=onnx.TensorProto.BOOL)
    places = kept.op("NonZero").op("Squeeze", [0])  # tract has no Compress.
    codes = [ord(name if len(name) == 1 else UNREADABLE) for name in record.classes]
    spoken = starts.op("ArgMax", axis=0, keepdims=0).op("Gather", places)
    scores.builder.node("Gather", codes, spoken).named("text")

    log_odds = (look.chance / (1 - look.chance)).op("Log")
    is_written = marks.op("ReduceSum").is_positive()
    unfit = (look.likeliest * np.isin(classes, (RUBBISH, SPOILT, RAISED))).op("ReduceSum")
    unfit = unfit + 1 - digits.op("ReduceSum").clip()
    several = (said(is_layout) * _between(digits)).op("ReduceSum") + too_long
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
    (large, too_long), (small, _) = (
        crop_to_strip.cut_strip(grey, line, record.strip, size) for size in SIZES
    )
    builder.node("Concat", large, small, axis=0).named("ink")
    builder.include(onnx.version_converter.convert_version(network, OPSET), "network")
    verdict = give(OUTPUTS, **_read(builder["scores"], line, too_long, record))
    return builder.model(
        record.name,
        [make_tensor_value_info("image", onnx.TensorProto.UINT8, ["H", "W", 4])],
        [make_tensor_value_info("text", INT64, ["L"]), *verdict],
        [make_tensor_value_info(name, FLOAT, None) for name in ("grey", "maps", "ink", "scores")],
    )
