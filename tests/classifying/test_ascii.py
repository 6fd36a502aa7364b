"""`lenet5.ascii`: its codes, its answers and the figure on its card."""

import numpy as np
import pytest
import torch
from helpers import typed

import lenet
from lenet.data.emnist import load_emnist_letters
from lenet.inference.runtime import NetworkSession
from lenet.models.opening import open_model
from lenet.nets.codes import PRINTABLE, ascii_codes
from lenet.recipes import printable


def test_the_ascii_card_states_its_error_on_emnists_letters(data_set):
    data_set("emnist")
    model, (images, letters) = open_model("lenet5.ascii"), load_emnist_letters("test")
    network, batches = NetworkSession(model.network), np.array_split(images[:, None] / np.float32(255), 100)
    error = printable.letters_error(np.concatenate([network(batch) for batch in batches]), letters)
    assert error.count == pytest.approx(model.record.results[0].count, abs=3)
    assert error.fraction <= 0.12


def test_every_printable_character_and_rubbish_has_its_own_code():
    codes = ascii_codes()
    assert codes.shape == (96, 12, 7)
    assert torch.pdist(codes.flatten(1), p=0).min() >= 7
    assert torch.equal(lenet.load_torch("lenet5.ascii").OUTPUT.centres, codes.flatten(1))
    assert lenet.model_info("lenet5.ascii").labels == PRINTABLE == tuple(map(chr, range(32, 127)))


def test_the_ascii_model_reads_letters_and_signs():
    classifier, text = lenet.Classifier("lenet5.ascii"), "AEHRTabdegh234$#@&?"
    assert "".join(classifier.classify(typed(character)).best for character in text) == text
    assert lenet.classify(typed("0"), "lenet5.ascii", only="A-Z").best == "O"
