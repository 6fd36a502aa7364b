"""Runs a model's two graphs on onnxruntime."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

# onnxruntime reads this once, as it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from lenet.errors import ModelError
from lenet.model import Model
from lenet.record import ModelRecord

Floats = NDArray[np.float32]


def open_session(graph: bytes, quick_start: bool = False) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    if quick_start:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    # The graphs are too small to share out. Callers run a thread per core instead.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # A memory plan is kept for each input shape, so a folder of mixed sizes would grow without end.
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    options.add_session_config_entry("session.load_model_format", "ONNX")  # The only format that we check.
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class FrontEndSession:
    def __init__(self, graph: bytes) -> None:
        # Fully optimising its 400 nodes would take as long as classifying twenty images.
        self._session = open_session(graph, quick_start=True)

    def __call__(self, pixels: NDArray[np.uint8]) -> tuple[Floats, bool]:
        """The ink [1, S, S] in RGBA pixels, and whether they are blank."""
        ink, blank = self._session.run(["ink", "blank"], {"image": pixels})
        return ink[0].copy(), bool(blank[0])


class NetworkSession:
    def __init__(self, graph: bytes) -> None:
        self._session = open_session(graph)

    def __call__(self, ink: Floats) -> Floats:
        scores: Floats = self._session.run(["scores"], {"ink": ink})[0]
        return scores


@contextmanager
def trying_graphs(damaged: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # onnxruntime's errors share no other base.
        raise ModelError(f"{damaged}: onnxruntime cannot run it ({' '.join(str(error).split())})") from error


def open_sessions(model: Model[ModelRecord]) -> tuple[FrontEndSession, NetworkSession]:
    """Tries both graphs, so that a damaged one fails here and not amid a user's batch."""
    damaged, size = f"the model {model.path} is damaged", model.record.framing.size
    with trying_graphs(damaged):
        frontend, network = FrontEndSession(model.frontend), NetworkSession(model.network)
        ink, _ = frontend(np.zeros((8, 8, 4), np.uint8))
        scores = network(np.ones((2, 1, size, size), np.float32))
    if ink.shape != (1, size, size):
        raise ModelError(f"{damaged}: its front end does not fit its network")
    if scores.shape != (2, len(model.record.classes)):
        raise ModelError(f"{damaged}: its labels do not fit its network")
    if not np.isfinite(scores).all():
        raise ModelError(f"{damaged}: its scores are not numbers")
    return frontend, network
