"""The front end of the networks that know only MNIST, and have no rubbish class to fall back on."""

import numpy as np
import pytest
from helpers import handwritten, typed
from PIL import Image, ImageDraw, ImageFilter, ImageOps

import lenet
from lenet.classifying.sessions import FrontEndSession
from lenet.images.decoding import decode
from lenet.inference.rejection import ACCEPTED
from lenet.models.catalogue import shipped_of
from lenet.models.names import WEIGHTS
from lenet.models.opening import open_model
from lenet.nets.weights import frontend_version

PRESENT = FrontEndSession(open_model("lenet5").frontend)
EARLIER = FrontEndSession((WEIGHTS / "old-frontends" / "3-28-20-mass.onnx").read_bytes())


def test_each_shipped_model_has_the_front_end_that_its_recipe_would_give():
    for record in map(lenet.model_info, shipped_of(lenet.ModelRecord)):
        assert record.frontend_version == frontend_version(record.framing), record.name


@pytest.mark.parametrize("digit", range(10))
def test_the_centre_of_mass_is_where_mnist_has_it(digit):
    ink = PRESENT(decode(handwritten(digit)))[0][0]
    centre = [np.average(np.arange(28), weights=ink.sum(axis)) for axis in (0, 1)]
    assert centre == pytest.approx([14, 14], abs=0.25)


def empty_cells(count):
    """Grainy paper with a faint fibre, inside a dark border."""
    generator = np.random.default_rng(0)
    for _ in range(count):
        paper = Image.fromarray(generator.normal(170, 3, (46, 46)).astype(np.uint8))
        start = generator.uniform(12, 34, 2)
        ImageDraw.Draw(paper).line((*start, *(start + generator.uniform(-4, 4, 2))), 150)
        yield decode(ImageOps.expand(paper.filter(ImageFilter.GaussianBlur(0.6)), 2, 60))


def test_a_fibre_in_an_empty_cell_is_no_character():
    assert any(EARLIER(cell)[1] == ACCEPTED for cell in empty_cells(100))
    assert not any(PRESENT(cell)[1] == ACCEPTED for cell in empty_cells(100))


@pytest.mark.parametrize("digit", "689")
def test_only_strokes_that_blur_has_widened_are_trimmed(digit):
    def share_of_ink_kept(image):
        return PRESENT(decode(image))[0].sum() / EARLIER(decode(image))[0].sum()

    bold = typed(digit).filter(ImageFilter.MinFilter(3))
    assert share_of_ink_kept(bold) == pytest.approx(1, abs=0.02)
    assert share_of_ink_kept(bold.filter(ImageFilter.GaussianBlur(5))) < 0.9
