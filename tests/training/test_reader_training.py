"""The readers' recipes, and the figures on their cards."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from helpers import MNIST_DIGITS, typed
from PIL import Image

import lenet
from lenet.evaluation.lines import interpretation_of
from lenet.models.opening import open_reader
from lenet.nets.registry import ARCHITECTURES
from lenet.reading.pipeline import Pipeline
from lenet.training.loop import Schedule, fit
from lenet.training.recipes import RECIPES, readers
from lenet.training.strings import held_out, rows


def rows_of_digits():
    """Four rows of five digits."""
    ink = np.zeros((4, 32, rows.WIDTH), np.uint8)
    classes = np.full((4, rows.MOST_CHARACTERS), rows.GAP_CLASS)
    spans = np.zeros((4, rows.MOST_CHARACTERS, 2), np.float32)
    for number, digit in enumerate(MNIST_DIGITS):
        row, place = divmod(number, 5)
        left, inked = 20 + 30 * place, np.flatnonzero(digit.any(0))
        ink[row, 2:30, left : left + 28] = digit
        classes[row, place], spans[row, place] = number % 10, left + inked[[0, -1]]
    return rows.Rows(ink, classes, spans)


def test_each_stage_lowers_its_own_loss(reader_name, tmp_path):
    recipe, lines = RECIPES[reader_name], rows_of_digits()
    torch.manual_seed(0)
    small = {name: size if name == "classes" else size // 4 for name, size in recipe.arguments.items()}
    network = ARCHITECTURES[reader_name.partition(".")[0]](**small)
    for stage, loss in enumerate(recipe.losses):
        seen = []

        def batch_loss(batch, done, loss=loss, seen=seen):
            seen.append(loss(network, lines, batch, done))
            return seen[-1]

        fit(network, batch_loss, 4, Schedule(25, 4, 0.02, 0), 0, tmp_path / f"{stage}.pt")
        assert 0 < seen[-1] < 0.7 * seen[0]


def test_a_readers_recipe_writes_a_folder_that_opens(data_set, tmp_path, monkeypatch):
    data_set("emnist")
    recipe = RECIPES["lenet5-segmenter.strings"]
    monkeypatch.setattr(rows, "LINES_PER_SHARD", 100)
    monkeypatch.setattr(readers, "HELD_OUT_STRINGS", 40)
    monkeypatch.setattr(held_out, "mnist_strings", lambda: held_out.composed_strings(5))
    # So short a run reads nothing from scratch, and could not be calibrated.
    trained = lenet.load_torch(recipe.name)
    monkeypatch.setitem(ARCHITECTURES, "lenet5-segmenter", lambda **_: trained)
    monkeypatch.setitem(
        RECIPES, recipe.name, replace(recipe, schedule=readers.TwoStages(100, 1, 1e-4, 1, 1e-4, 8, 0))
    )
    folder = lenet.train("lenet5-segmenter", tmp_path / "reader")
    assert lenet.model_info(folder).calibration.images == 40
    assert lenet.read(typed("4096"), folder, reject=False)[0].label == "4096"


def test_a_card_states_its_error_on_mnist_strings(reader_name, data_set):
    data_set("mnist")
    model = open_reader(reader_name)
    pipeline = Pipeline.of(model)
    wrong = sum(
        interpretation_of(pipeline(Image.fromarray(grey), grammar)).answer != truth
        for grey, grammar, truth in held_out.mnist_strings()
    )
    (stated,) = (each for each in model.record.results if each.data == held_out.MNIST_STRINGS)
    assert (wrong, stated.total) == (pytest.approx(stated.count, abs=2), 2000)
