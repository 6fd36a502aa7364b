"""What each layer of a character model makes of an image. It needs no PyTorch."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import onnx
import onnx.inliner
from PIL import Image

from lenet.classifying.classifier import Classifier, Seen, draw_with_each
from lenet.classifying.layer_picture import draw_layers
from lenet.classifying.result import Result
from lenet.classifying.sessions import ink_in
from lenet.export.layer_outputs import add_layer_outputs
from lenet.images.sources import ImageSource
from lenet.inference.runtime import Floats, open_session, trying_graphs
from lenet.models.model import Model, ModelName
from lenet.models.names import DEFAULT_MODEL
from lenet.models.opening import open_model
from lenet.models.record import LayerRow, ModelRecord


def _states_of(model: Model[ModelRecord], ink: Floats) -> dict[LayerRow, Floats]:
    with trying_graphs(f"the model {model.path} is damaged"):
        network = onnx.inliner.inline_local_functions(onnx.load_from_string(model.network))
        outputs = add_layer_outputs(network, model.record)
        session = open_session(network.SerializeToString())
        _, *states = session.run(["scores", *outputs.values()], {"ink": ink[None]})
    return {layer: batch[0] for layer, batch in zip(outputs, states, strict=True)}


def layers_of(image: ImageSource, model: ModelName = DEFAULT_MODEL) -> dict[str, Floats]:
    """The framed image as `ink`, and then each layer's output after its squashing, in order.

    The layers have the names and the shapes that `lenet info` prints. An RBF layer gives the scores, which
    are its negated penalties.
    """
    opened = open_model(model)
    ink, _ = ink_in(image, opened)
    return {"ink": ink} | {layer.name: states for layer, states in _states_of(opened, ink).items()}


def show_layers(
    classifiers: Sequence[Classifier], images: Iterable[ImageSource], output: Path
) -> list[Result]:
    """Classifies each image with each classifier, and writes a PNG of all their layers."""

    def draw(seen: Seen) -> Image.Image:
        return draw_layers(seen.model.record, seen.ink, _states_of(seen.model, seen.ink))

    return draw_with_each(classifiers, images, output, draw)
