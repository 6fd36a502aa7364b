"""Each step of a reader's file gives what the same step of the command gives."""

import numpy as np
import onnx
import pytest
from helpers import handwritten_number, typed
from onnx.helper import make_tensor_value_info
from PIL import Image, ImageOps

from lenet.export.reader import strips
from lenet.export.reader.answers import answer_for, chance_of
from lenet.export.reader.arithmetic import Network
from lenet.export.reader.bimachine import bimachine_of
from lenet.export.reader.characters import chances_from, characters_in, number_among
from lenet.export.reader.crop import Crop
from lenet.export.reader.lines import line_from
from lenet.export.reader.votes import votes_on
from lenet.images.decoding import decode
from lenet.inference.runtime import open_session
from lenet.models.graph_builder import FLOAT, Builder
from lenet.models.opening import open_reader
from lenet.models.record import GAP, RUBBISH
from lenet.reading.decoding.grammars import build_grammar, settled
from lenet.reading.decoding.interpreting import interpret
from lenet.reading.decoding.transducer import answer_to
from lenet.reading.finding.lines import find_lines
from lenet.reading.finding.votes import Finder
from lenet.reading.looks import FIRST_LOOK
from lenet.reading.recognising.strips import cut_strip
from lenet.reading.recognising.sweep import sweep

CLASSES = (*"0123456789.,-/$E", GAP, RUBBISH)
GRAMMARS = [
    ("digits", None, False),
    ("digits", None, True),
    ("amount", None, False),
    ("decimal", None, False),
    (None, r"\d{1,3}(/\d\d)?", False),
]


def session_of(builder, given, *outputs):
    ends = [make_tensor_value_info(output.name, FLOAT, [None, None]) for output in outputs]
    return open_session(builder.model("step", [given], ends, []).SerializeToString())


@pytest.fixture(scope="module")
def cutters():
    model, builder = open_reader("numbers"), Builder("strip")
    crop = Crop.of(builder["image"])
    line = line_from(votes_on(crop, Network(builder, onnx.load_from_string(model.frontend), "finder")))
    ink = strips.at_first_look(strips.cut_strip(crop, line, model.record.strip))
    session = session_of(builder, make_tensor_value_info("image", onnx.TensorProto.UINT8, ["H", "W", 4]), ink)

    def in_python(image):
        (line,) = find_lines(image, Finder(model.frontend))
        return FIRST_LOOK.at(cut_strip(image, line, model.record.strip).ink)

    return in_python, lambda image: session.run(None, {"image": decode(image)})[0]


def in_shadow(image):
    return Image.fromarray((np.asarray(image) * np.linspace(0.4, 1, image.width)).astype(np.uint8))


@pytest.mark.parametrize(
    "image",
    [
        handwritten_number("2590", 40),
        handwritten_number("7", 18),
        in_shadow(handwritten_number("31415926", 44)),
        ImageOps.invert(handwritten_number("80417", 36)),
        handwritten_number("6021478", 28).rotate(5, Image.Resampling.BICUBIC, expand=True, fillcolor=255),
        typed("4725").transform((150, 46), Image.Transform.AFFINE, (2, 1, -40, 0, 2, 8), 2, fillcolor=255),
    ],
    ids=["plain", "tiny", "in shadow", "light on dark", "tilted", "slanted"],
)
def test_both_cut_the_same_strip(cutters, image):
    in_python, in_the_file = (cut(image) for cut in cutters)
    assert in_python.max() > 0.9
    np.testing.assert_allclose(in_the_file, in_python, atol=0.03)


def any_text(random):
    """Mostly digits, so that a good share fits each grammar."""
    return "".join(random.choice([*"0123456789" * 2, *"..,,--/$E"], random.integers(1, 9)))


def scores_spelling(text, random):
    """Each character straddles two frames, and every frame has faint rivals."""
    chances = random.dirichlet([0.3] * len(CLASSES), 3 * len(text) + 1) * 0.004
    chances[::3, CLASSES.index(GAP)] += 1
    for place, character in enumerate(text):
        for frame, share in enumerate((random.random(), random.uniform(0.7, 1)), 3 * place + 1):
            chances[frame, [CLASSES.index(character), CLASSES.index(GAP)]] += share, 1 - share
    return np.log(chances.T).astype(np.float32)


@pytest.mark.parametrize("keys", GRAMMARS, ids=str)
def test_both_give_the_same_answer_with_the_same_chance(keys):
    grammar, builder = build_grammar(*keys, CLASSES[:-2]), Builder("answer")
    chances = chances_from(builder["scores"], CLASSES)
    answer = answer_for(
        number_among(characters_in(chances, CLASSES), chances), bimachine_of(grammar, CLASSES)
    )
    given = make_tensor_value_info("scores", FLOAT, [len(CLASSES), "T"])
    session = session_of(builder, given, answer.codes.as_float(), chance_of(answer, chances))
    random, fitting = np.random.default_rng(0), 0
    for text in (any_text(random) for _ in range(150)):
        scores, expected = scores_spelling(text, random), answer_to(text, grammar)
        codes, chance = session.run(None, {"scores": scores})
        assert "".join(chr(int(code)) for code in codes.ravel() if code) == settled(expected or ""), text
        if expected:
            found = interpret(
                sweep(np.zeros((32, 32)), lambda _, scores=scores: scores[None], CLASSES), CLASSES, grammar
            )
            fitting += found.margin > 1
            assert found.margin < 1 or chance.item() == pytest.approx(found.readings[expected], abs=0.02), (
                text
            )
    assert fitting > 15
