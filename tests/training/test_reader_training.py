"""The readers' recipes, and the figures on their cards."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from helpers import MNIST_DIGITS, typed
from PIL import Image

import lenet
from lenet.evaluation.lines import best_of
from lenet.models.opening import open_reader
from lenet.nets.architectures import architectures
from lenet.nets.swept_convolution import SweptConvolution
from lenet.reading.pipeline import Pipeline
from lenet.recipes import numbers, reader_recipe, readers, recipes
from lenet.synthetic.glyphs.sources import Sources
from lenet.synthetic.lines.texts import LABELS
from lenet.training import loop
from lenet.training.lines import bundles, held_out, segmenting, sweeping
from lenet.training.lines.fresh import REPEAT_AFTER, FreshLines
from lenet.training.lines.lessons import Lessons
from lenet.training.loop import Schedule, fit
from lenet.training.normalising import batch_normalised


def lines_of_digits():
    """Four lines of five digits."""
    ink, spans = np.zeros((4, 32, 192), np.float32), np.zeros((4, 5, 2))
    for number, digit in enumerate(MNIST_DIGITS):
        row, place = divmod(number, 5)
        left, inked = 20 + 30 * place, np.flatnonzero(digit.any(0))
        ink[row, 2:30, left : left + 28], spans[row, place] = digit / 255, left + inked[[0, -1]]
    classes = (np.arange(20) % 10).reshape(4, 5).tolist()
    return bundles.bundle_of(list(map(bundles.MarkedStrip, ink, classes, spans)))


STAGES = {
    "lenet5-sdnn.strings": (sweeping.character_loss, sweeping.string_loss),
    "lenet5-segmenter.strings": (segmenting.character_loss, segmenting.string_loss),
    "lenet5-context.numbers": (sweeping.anchored_loss,),
}


def test_each_stage_lowers_its_own_loss(reader_name, tmp_path):
    recipe, lines = recipes()[reader_name], lines_of_digits()
    torch.manual_seed(0)
    small = {name: size if name == "classes" else size // 4 for name, size in recipe.arguments.items()}
    network = architectures()[reader_name.partition(".")[0]](**small)
    for stage, loss in enumerate(STAGES[reader_name]):
        seen = []

        def batch_loss(batch, done, loss=loss, seen=seen):
            seen.append(loss(network, lines, done))
            return seen[-1]

        fit(network, batch_loss, 4, Schedule(25, 4, 0.02, 0), 0, tmp_path / f"{stage}.pt")
        assert 0 < seen[-1] < 0.7 * seen[0]


def test_a_readers_recipe_writes_a_folder_that_opens(sources, tmp_path, monkeypatch):
    recipe = recipes()["lenet5-segmenter.strings"]
    monkeypatch.setattr(bundles, "LINES_PER_SHARD", 100)
    monkeypatch.setattr(reader_recipe, "HELD_OUT_STRINGS", 40)
    monkeypatch.setattr(held_out, "mnist_strings", lambda labels: held_out.held_out_strings(5, labels))
    # So short a run reads nothing from scratch, and could not be calibrated.
    trained = lenet.load_torch(recipe.name)
    monkeypatch.setitem(architectures(), "lenet5-segmenter", lambda **_: trained)
    monkeypatch.setitem(
        recipes(),
        recipe.name,
        replace(
            recipe,
            schedule=readers.TwoStages(
                1, 8, 1e-4, 0, lines=100, character_epochs=1, character_learning_rate=1e-4
            ),
        ),
    )
    folder = lenet.train("lenet5-segmenter", tmp_path / "reader")
    assert lenet.model_info(folder).calibration.images == 40
    assert lenet.read(typed("4096"), folder, reject=False)[0].label == "4096"


def test_the_default_readers_card_states_its_error_on_mnist_strings(data_set):
    data_set("mnist")
    model = open_reader("numbers")
    pipeline = Pipeline.of(model)
    wrong = sum(
        best_of(pipeline(Image.fromarray(grey), grammar)).answer != truth
        for grey, grammar, truth in held_out.mnist_strings(model.record.labels)
    )
    (stated,) = (each for each in model.record.results if each.data == held_out.MNIST_STRINGS)
    assert (wrong, stated.total) == (pytest.approx(stated.count, abs=2), 2000)


def test_folded_normalisation_leaves_the_same_scores_in_a_plain_network():
    torch.manual_seed(0)
    ink = torch.from_numpy(lines_of_digits().ink)[:, None] / 255
    network, plain = (architectures()["lenet5-context"](12, 4, 4, 4, 8) for _ in range(2))
    before = network(ink)
    with batch_normalised(network, ["C1", "S4", "F7"]):
        for _ in range(50):
            network.train()(ink)
        normalised = network.eval()(ink)
    plain.load_state_dict(network.state_dict())
    torch.testing.assert_close(plain(ink), normalised)
    assert not torch.allclose(normalised, before, atol=1e-3)


def fresh_lines():
    composer = bundles.Composer(Sources(), readers.GEOMETRY, LABELS)
    return FreshLines(lambda stage: composer, count=12, seed=0)


def test_each_fresh_line_is_shown_twice():
    lines = fresh_lines()

    def shown(epoch):
        return {bundle.ink.tobytes() for bundle in lines("strings", epoch)}

    assert shown(0).isdisjoint(shown(1))
    assert shown(1) < shown(1 + REPEAT_AFTER)


def test_rare_lines_take_their_share_and_leave_the_usual_ones_as_they_are():
    def texts(rare_share):
        composer = bundles.Composer(Sources(), readers.GEOMETRY, LABELS, rare_share)
        return {row.tobytes() for bundle in composer.bundles(40, "lines") for row in bundle.classes}

    usual, mixed = texts(0), texts(0.25)
    assert 8 <= len(mixed - usual) <= 10


def test_a_bundle_that_is_too_small_to_normalise_is_left_out():
    one_window = bundles.bundle_of([bundles.MarkedStrip(np.zeros((32, 32)), [], np.zeros((0, 2)))])
    composer = SimpleNamespace(bundles=lambda count, name: [one_window, lines_of_digits()])
    assert {len(bundle.ink) for bundle in FreshLines(lambda stage: composer, 5, 0)("strings", 0)} == {4}


def test_the_default_readers_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", -1)
    (recipe,) = numbers.RECIPES
    schedule = replace(recipe.schedule, epochs=3)

    def trained(folder, lines):
        torch.manual_seed(0)
        network = architectures()["lenet5-context"](len(LABELS) + 2, 4, 4, 4, 8)
        folder.mkdir(exist_ok=True)
        recipe.train(Lessons(network, lines, 0, folder), schedule, None)
        return network.state_dict()

    def interrupted(stage, epoch):
        if (stage, epoch) == ("strings", 2):
            raise KeyboardInterrupt
        return lines(stage, epoch)

    lines = fresh_lines()
    with pytest.raises(KeyboardInterrupt):
        trained(tmp_path / "parted", interrupted)
    resumed = trained(tmp_path / "parted", fresh_lines())
    torch.testing.assert_close(resumed, trained(tmp_path / "whole", lines), rtol=0, atol=0)


@pytest.mark.parametrize(
    "geometry", [{"stride": 2}, {"padding": 1}, {"padding": (0, 3), "dilation": (1, 3)}], ids=str
)
def test_the_quick_backward_step_gives_pytorchs_gradients(geometry, monkeypatch):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "AVX2")
    torch.manual_seed(0)
    layer, maps = SweptConvolution(3, 4, (2, 3), **geometry), torch.randn(2, 3, 7, 12, requires_grad=True)
    quick, usual = (
        torch.autograd.grad(layer.train(mode)(maps).square().sum(), [maps, *layer.parameters()])
        for mode in (True, False)
    )
    torch.testing.assert_close(quick, usual, atol=1e-4, rtol=1e-4)


def test_a_device_that_is_not_there_is_wrong_usage(tmp_path):
    with pytest.raises(lenet.UsageError, match="cannot use the device"):
        lenet.train("numbers", tmp_path / "reader", device="abacus")
