"""Runs graphs on onnxruntime."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

# onnxruntime reads this once, as it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from lenet.errors import ModelError

Floats = NDArray[np.float32]


def open_session(graph: bytes, quick_start: bool = False) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    if quick_start:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # The graphs are too small to share out. Callers run a thread per core instead.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # A memory plan is kept for each input shape, so a folder of mixed sizes would grow without end.
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    options.add_session_config_entry("session.load_model_format", "ONNX")  # The only format that we check.
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class NetworkSession:
    def __init__(self, graph: bytes) -> None:
        self._session = open_session(graph)

    def __call__(self, ink: Floats) -> Floats:
        scores: Floats = self._session.run(["scores"], {"ink": ink})[0]
        if not np.isfinite(scores).all():
            raise ModelError("the model is damaged: its scores are not numbers")
        return scores


@contextmanager
def trying_graphs(damaged: str) -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise ModelError(f"{damaged}:{str(error).partition(':')[2]}") from error
    except Exception as error:  # onnxruntime's errors share no other base.
        raise ModelError(f"{damaged}: onnxruntime cannot run it ({' '.join(str(error).split())})") from error
