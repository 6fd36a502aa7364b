"""The historical networks have their published counts, and their cards tell the truth."""

import cv2
import pytest
import torch

import lenet
from lenet.classifying.sessions import open_sessions
from lenet.data.picture_sets import PICTURE_SETS
from lenet.evaluation.scoring import Scorer
from lenet.inference.runtime import NetworkSession
from lenet.models.opening import open_model
from lenet.nets.architectures import architectures
from lenet.nets.counts import layer_table
from lenet.nets.denker1988 import Deskew, Thinning
from lenet.nets.denker_templates import feature_templates
from lenet.nets.lenet1 import Reduction
from lenet.nets.tree3 import TreeSampling
from lenet.recipes import assessment, mnist_papers
from lenet.training import boosting
from lenet.training.passes import Passes, fit_by_passes

# Each layer's parameters and connections, and the published totals.
PUBLISHED = {
    "denker1988": ([(10_840, 10_840), (410, 410)], (11_250, 11_250)),
    "net1": ([(2570, 2570)], (2570, 2570)),
    "net2": ([(3084, 3084), (130, 130)], (3214, 3214)),
    "net3": ([(640, 640), (416, 416), (170, 170)], (1226, 1226)),
    "net4": ([(146, 1280), (816, 816), (170, 170)], (1132, 2266)),
    "net5": ([(146, 1280), (264, 3264), (650, 650)], (1060, 5194)),
    "lenet1989": ([(1068, 19_968), (2592, 38_592), (5790, 5790), (310, 310)], (9760, 64_660)),
    "lenet1": ([(104, 59_904), (8, 2880), (512, 32_768), (24, 960), (1930, 1930)], (2578, 98_442)),
}


def counts(architecture, size):
    rows = [
        (row.parameters, row.connections)
        for row in layer_table(architectures()[architecture](), (1, size, size))
    ]
    return rows, tuple(map(sum, zip(*rows, strict=True)))


@pytest.mark.parametrize("architecture", PUBLISHED)
def test_published_counts(architecture):
    assert counts(architecture, 16) == PUBLISHED[architecture]


def test_lenet4_is_within_a_percent_of_its_published_totals():
    assert counts("lenet4", 28)[1] == pytest.approx((17_000, 260_000), rel=0.01)


def test_the_modern_lenet5_has_the_tutorials_count():
    assert counts("lenet5-modern", 28)[1][0] == 61_706


def test_the_boosted_net_is_three_lenet4s():
    assert counts("lenet4-boosted", 28)[1] == tuple(3 * total for total in counts("lenet4", 28)[1])


def test_boosting_filters_patterns_by_what_the_earlier_nets_say():
    def always_zero(ink):
        return torch.eye(10)[[0] * len(ink)]

    def knows_one(ink):
        return torch.eye(10)[(ink == 1).long()]

    torch.manual_seed(0)
    digits = torch.arange(500) % 10
    stream = boosting.distorted_stream(digits.float(), digits, lambda ink: ink)
    ink, labels = boosting.half_wrong(stream, always_zero, 200)
    assert (len(labels), int((labels == 0).sum()), ink.tolist()) == (200, 100, labels.tolist())
    assert boosting.disputed(stream, always_zero, knows_one, 60)[1].tolist() == [1] * 60


def test_a_tree_unit_reads_only_its_band_of_rows():
    maps = torch.rand(1, 3, 12, 12, requires_grad=True)
    (gradient,) = torch.autograd.grad(TreeSampling(3, branches=2)(maps).flatten()[2], maps)
    assert gradient.abs().sum((0, 1, 3)).nonzero().flatten().tolist() == [4, 5, 6, 7]


def test_a_locally_connected_unit_reads_only_its_window():
    layer = lenet.nn.LocallyConnected(1, side=8, size=5, stride=2, padding=(2, 1))
    maps = torch.rand(1, 1, 8, 8, requires_grad=True)
    (gradient,) = torch.autograd.grad(layer(maps)[0, 0, 0, 2], maps)
    assert gradient[0, 0].nonzero().tolist() == [[row, column] for row in range(3) for column in range(2, 7)]


def test_the_1988_reader_has_49_templates_in_18_maps():
    groups = feature_templates()
    assert (sum(map(len, groups)), len(groups)) == (49, 18)


def test_deskewing_stands_a_slanted_stroke_upright():
    slanted = torch.zeros(1, 1, 16, 16)
    for row in range(16):
        slanted[..., row, 10 - row // 2 : 13 - row // 2] = 1
    assert Deskew()(slanted).amax(2).sum() <= 8  # Left as it is, it would span all 20 columns.


def test_thinning_leaves_a_ring_thin_and_closed():
    ring = torch.zeros(1, 1, 32, 20)
    ring[..., 4:28, 2:18], ring[..., 8:24, 6:14] = 1, 0
    thin = Thinning()(ring)[0, 0]
    assert thin[8:24].sum(1).tolist() == [2] * 16
    assert cv2.connectedComponents((1 - thin).byte().numpy(), connectivity=4)[0] == 3  # ink, inside, outside


def test_reduction_keeps_the_amount_of_ink_in_its_window():
    ink = torch.rand(2, 1, 28, 28)
    torch.testing.assert_close(Reduction(28, window=20)(ink).mean((2, 3)), ink[..., 4:24, 4:24].mean((2, 3)))


def test_the_distorted_set_is_fixed_and_holds_each_original_once():
    ink = torch.rand(30, 1, 28, 28)
    passes = [mnist_papers.distort(ink, number) for number in range(11)]
    assert torch.equal(passes[0], passes[10])
    assert sum((each == ink).flatten(1).all(1).int() for each in passes[:10]).tolist() == [1] * 30


def test_interrupted_passes_end_with_the_same_weights(tmp_path):
    def fit(checkpoint, stop_at=None):
        def patterns(number):
            if number == stop_at:
                raise KeyboardInterrupt
            return torch.rand(20, 1, 16, 16), torch.arange(20) % 10

        torch.manual_seed(0)
        network = architectures()["lenet1989"]()
        fit_by_passes(network, patterns, Passes(4, (1e-3, 1e-4), (0.2,)), 7, tmp_path / checkpoint)
        return network.state_dict()

    with pytest.raises(KeyboardInterrupt):
        fit("resumed.pt", stop_at=2)
    # Stopping at pass 0 would fail the test, had the run started again.
    torch.testing.assert_close(fit("resumed.pt", stop_at=0), fit("whole.pt"), rtol=0, atol=0)


@pytest.mark.parametrize(
    "model",
    [each for each in lenet.list_models() if each.dataset in ("mnist", "usps")],
    ids=lambda each: each.name,
)
def test_the_card_states_the_error_on_the_whole_test_set(model, data_set):
    data_set(model.dataset)
    ink, digits = getattr(assessment, model.dataset.upper()).load("test")
    error = Scorer(*open_sessions(open_model(model.name)), labels=10).score_ink("", ink, digits).error()
    assert error.fraction == model.test_error
    assert f"| error | {error.fraction:.2%} | {error.count:,} of {error.total:,} |" in (
        open_model(model.name).path / "README.md"
    ).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("dataset", "copy"), [("cifar10", "cifar10-jpeg.tar.gz"), ("norb", "smallnorb/test-jpeg.tar.gz")]
)
def test_a_picture_model_has_its_cards_error_and_keeps_its_answers_in_int8(dataset, copy, data_set, tmp_path):
    data_set(copy)
    kind = PICTURE_SETS[dataset]
    pictures = kind.load("test")
    for model in (each for each in lenet.list_models() if each.dataset == dataset):
        scorer = Scorer(*open_sessions(open_model(model.name)), labels=len(kind.classes))
        error = assessment.score_pictures(scorer.network, kind, pictures, "").error()
        assert error.fraction == model.test_error, model.name
        small = NetworkSession(lenet.export_onnx(model.name, tmp_path / "int8.onnx", int8=True).read_bytes())
        some = pictures[::50].levels()
        assert (small(some).argmax(1) == scorer.network(some).argmax(1)).mean() > 0.95, model.name


def test_the_recipe_reproduces_a_shipped_model(data_set, tmp_path):
    data_set("usps")
    trained = lenet.model_info(lenet.train("net5", tmp_path / "model"))
    assert trained.test_error == pytest.approx(lenet.model_info("net5").test_error, abs=0.005)
