"""Going on from a shipped network in PyTorch."""

import copy
import pickle

import pytest
import torch
from helpers import SAMPLE, handwritten, labelled_folder

import lenet
from lenet import nn


def test_every_network_names_the_size_that_it_takes(any_name):
    network, shape = lenet.load_torch(any_name), lenet.model_info(any_name).input_shape
    assert len(network(torch.zeros(2, *shape))) == 2
    for wrong in ((2, shape[0], shape[1] + 12, shape[2] + 12), shape, (2, shape[0] + 1, *shape[1:])):
        with pytest.raises(lenet.UsageError, match=f"{any_name} takes images of {'x'.join(map(str, shape))}"):
            network(torch.zeros(wrong))


def test_input_that_is_given_by_name_is_checked_too():
    with pytest.raises(lenet.UsageError, match="1x16x16"):
        lenet.load_torch("lenet1")(ink=torch.zeros(1, 1, 28, 28))


def test_a_sweep_takes_any_greater_width():
    assert lenet.load_torch("numbers")(torch.zeros(1, 1, 32, 200)).shape[2] > 1


def test_a_copy_checks_too_and_a_user_may_state_another_size():
    network = pickle.loads(pickle.dumps(copy.deepcopy(lenet.load_torch("lenet1"))))
    with pytest.raises(lenet.UsageError, match=r"ink_of\(image, like='lenet1\.usps'\)"):
        network(torch.zeros(1, 1, 28, 28))
    network.input_shape = (1, 28, 28)
    assert network(torch.zeros(1, 1, 28, 28)).shape == (1, 160)


def test_one_image_is_framed_as_classify_frames_it():
    scores = lenet.load_torch("lenet1")(lenet.ink_of(handwritten(3), like="lenet1"))
    assert scores[0].tolist() == pytest.approx(
        list(lenet.classify(handwritten(3), "lenet1").scores.values()), abs=1e-4
    )
    with pytest.raises(lenet.UsageError, match=r"call lenet\.ink_of"):
        lenet.load_ink(SAMPLE)


def test_a_network_that_was_trained_further_opens_and_fine_tunes_again(tmp_path):
    scans, network = labelled_folder(tmp_path / "scans"), lenet.load_torch("lenet1")
    ink, truth, _ = lenet.load_ink(scans, like="lenet1")
    torch.nn.functional.cross_entropy(network(ink), truth).backward()
    torch.optim.SGD(network.parameters(), 0.01).step()
    folder = lenet.save_model(network, tmp_path / "further", scans)
    assert torch.equal(lenet.load_torch(folder)(ink), network(ink))
    assert not torch.equal(lenet.load_torch("lenet1")(ink), network(ink))
    record, base = lenet.model_info(folder), lenet.model_info("lenet1")
    assert (record.framing, record.layers) == (base.framing, base.layers)
    assert base.notes.credits[0] in record.notes.credits
    assert lenet.load_torch(lenet.train("finetune", tmp_path / "tuned", base=folder, data=scans, epochs=1))


def test_a_rubbish_class_is_kept_and_a_new_output_layer_is_too(tmp_path):
    network = lenet.load_torch("digits")
    folder = lenet.save_model(network, tmp_path / "same", labelled_folder(tmp_path / "few", "0123"))
    assert lenet.classify(SAMPLE, folder).scores == pytest.approx(lenet.classify(SAMPLE).scores, abs=1e-3)
    network.OUTPUT = nn.Convolution(96, 3, size=1)
    folder = lenet.save_model(network, tmp_path / "abc", labelled_folder(tmp_path / "letters", "abc"))
    assert lenet.load_torch(folder)(torch.zeros(1, 1, 28, 28)).shape == (1, 3)


def test_a_changed_design_is_saved_as_it_is_and_not_as_the_architecture(tmp_path):
    network = lenet.load_torch("lenet5")
    network.retina = nn.Retina(margin=2, paper=0, ink=1)  # It has no weights, so only the scores tell.
    folder = lenet.save_model(network, tmp_path / "own", labelled_folder(tmp_path / "scans"))
    scores = list(lenet.classify(SAMPLE, folder).scores.values())
    assert scores == pytest.approx(network(lenet.ink_of(SAMPLE, folder))[0].tolist(), abs=0.01)
    with pytest.raises(lenet.ModelError, match="own design"):
        lenet.load_torch(folder)
