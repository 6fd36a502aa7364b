"""A character model's two graphs, ready to run."""

import numpy as np
from numpy.typing import NDArray

from lenet.errors import ImageError, ModelError
from lenet.images.decoding import decode
from lenet.images.sources import ImageSource, take
from lenet.inference.rejection import ACCEPTED, BLANK, NOT_A_CHARACTER
from lenet.inference.runtime import Floats, NetworkSession, open_session, trying_graphs
from lenet.models.model import Model
from lenet.models.record import ModelRecord


class FrontEndSession:
    def __init__(self, graph: bytes) -> None:
        # Optimising its hundreds of nodes would take as long as twenty images, and gain next to nothing.
        self._session = open_session(graph, quick_start=True)
        self._outputs = [each.name for each in self._session.get_outputs()]

    def __call__(self, pixels: NDArray[np.uint8]) -> tuple[Floats, int]:
        """The ink [C, S, S] in RGBA pixels, and the front end's finding, as a `reject` code."""
        found = dict(zip(self._outputs, self._session.run(None, {"image": pixels}), strict=True))
        finding = (
            NOT_A_CHARACTER if any(found.get("several", ())) else ACCEPTED
        )  # Not every front end counts.
        return found["ink"][0].copy(), BLANK if found["blank"][0] else finding


def open_sessions(model: Model[ModelRecord]) -> tuple[FrontEndSession, NetworkSession]:
    """Tries both graphs, so that a damaged one fails here and not amid a user's batch."""
    damaged, shape = f"the model {model.path} is damaged", model.record.input_shape
    with trying_graphs(damaged):
        frontend, network = FrontEndSession(model.frontend), NetworkSession(model.network)
        ink, _ = frontend(np.zeros((8, 8, 4), np.uint8))
        scores = network(np.ones((2, *shape), np.float32))
    if ink.shape != shape:
        raise ModelError(f"{damaged}: its front end does not fit its network")
    if scores.shape != (2, len(model.record.classes)):
        raise ModelError(f"{damaged}: its labels do not fit its network")
    return frontend, network


def ink_in(image: ImageSource, model: Model[ModelRecord]) -> tuple[Floats, int]:
    """What the model's front end gives for one image. Raises ImageError if that cannot be read."""
    frontend, _ = open_sessions(model)
    taken = take(image, decode)
    try:
        return frontend(taken.decoded())
    except ImageError as error:
        raise ImageError(f"{taken.name}: {error}" if taken.name else str(error)) from error
